// kube-scheduler breaks a tie between nodes at random, and berth by a rule. A plan must not rest on that rule.
#pragma once

#include "host/plan/moves/plan_trial.h"

namespace berth::plan {

/// Does what PlanTrial::evict() does. If that is for one pod, it may cordon other nodes meanwhile to steer it.
using Evict = std::function<void(PlanTrial&, Action::Kind, Symbol, std::vector<const Pod*>)>;

/// For a trial of what could happen, and not for a plan.
Evict with_random_ties(std::uint64_t seed);
/// Each pod goes where it does in the plan, as the one best node.
Evict steered_as_in(const MovePlan& plan);

}  // namespace berth::plan
