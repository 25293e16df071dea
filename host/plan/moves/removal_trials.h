// A removal is what `kubectl drain` does for many nodes: all are cordoned, and then each is drained in turn. They are
// then deleted, and the pending pods must still fit.
#pragma once

#include "host/plan/moves/removal_candidates.h"

namespace berth::plan {

/// By place among the candidates, what went wrong when the node was to go.
using SetbackByNode = absl::flat_hash_map<std::size_t, Setback>;

struct RemovalOutcome {
  std::optional<MovePlan> plan;  ///< Unless there was a setback.
  Setback setback;
  std::size_t drained = 0;  ///< The nodes that were emptied before it.
  double pods_tried = 0;
};

using DrainNode = std::function<void(const RemovalCandidate&, PlanTrial&)>;

/// Stops at the first setback. Without `drain`, each node gets an ordinary one.
RemovalOutcome try_removal(const Removal& removal, const RemovalCandidates& candidates, TrialCluster& base,
                           const DrainNode& drain = {});

struct RepairedRemoval {
  Removal removal;
  MovePlan plan;
  std::vector<std::size_t> margin;  ///< Nodes that were kept only as a precaution.
  SetbackByNode setbacks;
};

/// Keeps more and more of the guess's nodes, until the rest can go. It needs few trials, however many nodes there are.
RepairedRemoval repair_removal(Removal guess, const RemovalCandidates& candidates, TrialCluster& base,
                               AmountTable& table, const std::function<void(double)>& on_progress);

}  // namespace berth::plan
