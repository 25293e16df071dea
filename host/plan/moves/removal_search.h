#pragma once

#include "host/plan/moves/allowance.h"
#include "host/plan/moves/removal_trials.h"

namespace berth::plan {

/// Looks for removals of more nodes, those that differ least from the best so far first. On a small cluster the
/// allowance reaches to every set of nodes.
void enlarge_removal(RepairedRemoval& best, const RemovalCandidates& candidates, TrialCluster& base,
                     Allowance allowance);

}  // namespace berth::plan
