// The checks that stop a pod before any node is filtered.
#pragma once

#include <absl/functional/function_ref.h>

#include "host/model/decision.h"
#include "host/model/scheduler_config.h"

namespace berth {

FailurePtr gated_failure();

/// Why a plugin's PreFilter rejects the pod. Empty if it does not.
using PreFilterProblem = absl::FunctionRef<std::string(Plugin)>;

/// Null, unless the pod is gated, needs something that berth does not model, or fails before any node is filtered.
/// `host_problem` speaks for the host filters, and is null if none applies to the pod.
FailurePtr reason_not_to_try(const Pod& pod, const SchedulerConfig& config, std::int32_t nodes,
                             std::optional<PreFilterProblem> host_problem);

}  // namespace berth
