// The nodes that consolidation may remove, and what arithmetic alone says of them.
#pragma once

#include "host/plan/moves/amounts.h"
#include "host/plan/moves/obstacles.h"

namespace berth::plan {

struct RemovalCandidate {
  const Node* node;
  std::vector<EvictionUnit> movable;
  std::int64_t pods = 0;
  Amounts load;  ///< Of its movable pods.
  Amounts free;
  double largest_pod = 0;  ///< By weight.
  double worth = 0;        ///< The weight of what it can hold, for the share of the pods that it admits.
};

/// Places in RemovalCandidates::all(), in the order of their drains.
using Removal = std::vector<std::size_t>;

class RemovalCandidates {
 public:
  /// Room must remain for the pods of the cluster's queue.
  RemovalCandidates(std::vector<RemovalCandidate> candidates, TrialCluster& base, AmountTable& table);

  /// The one that is most worth keeping first.
  std::span<const RemovalCandidate> all() const { return candidates_; }
  const RemovalCandidate& operator[](std::size_t place) const { return candidates_[place]; }

  /// What the other nodes would have free in total, once every pod is on them.
  Amounts spare_without(const Removal& removal) const;
  /// The first resource that is below 0. Empty if there is none.
  Symbol lacking(const Amounts& spare) const;
  /// All but the worthiest nodes that have room for every pod in total.
  Removal first_guess() const;
  /// Large pods go first, while there is still room for them in one piece.
  void sort_for_draining(Removal& removal) const;
  /// The candidates that the removal leaves, the least worthy first.
  std::vector<std::size_t> others(const Removal& removal) const;

 private:
  std::vector<RemovalCandidate> candidates_;
  const AmountTable& table_;
  Amounts spare_;         ///< What all nodes have free, less what the queue needs.
  Amounts usable_spare_;  ///< Likewise, without the nodes that seem to admit no pod.
};

}  // namespace berth::plan
