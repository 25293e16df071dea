// `kubectl drain` evicts a node's pods all at once, so their replacements come in any order, and kube-scheduler breaks
// ties at random. A tight removal may hang on either.
#pragma once

#include "host/plan/moves/allowance.h"
#include "host/plan/moves/consolidate.h"
#include "host/plan/moves/removal_trials.h"

namespace berth::plan {

/// Tries the removal with other orders and ties. If one fails, it gives the removal a plan that leaves less to chance.
Robustness make_robust(RepairedRemoval& best, const RemovalCandidates& candidates, TrialCluster& base,
                       const Allowance& allowance);

}  // namespace berth::plan
