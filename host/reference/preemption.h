#pragma once

#include <variant>

#include "host/reference/attempt.h"
#include "host/rules/messages.h"

namespace berth::reference {

/// The places, among the cluster's budgets, of those that cover the pod.
std::vector<std::int32_t> budgets_of(const Snapshot& snapshot, const Pod& pod);

/// DefaultPreemption, with a trial on every node. `objections` is by node.
std::variant<Eviction, NoPreemption> find_room(const Snapshot& snapshot, const Pod& pod, Attempt& attempt,
                                               const std::vector<Objections>& objections,
                                               const SchedulerConfig& config);

}  // namespace berth::reference
