// The checks that stop a pod before any node is filtered.
#pragma once

#include "host/model/decision.h"
#include "host/model/scheduler_config.h"
#include "host/rules/pod_volumes.h"

namespace berth {

FailurePtr gated_failure();

/// Null, unless the pod is gated, needs something that berth does not model, or fails before any
/// node is filtered.
FailurePtr reason_not_to_try(const Pod& pod, const PodVolumes& volumes, const SchedulerConfig& config,
                             const Storage& storage, std::int32_t nodes);

}  // namespace berth
