#pragma once

#include "host/solver/preemption/node_eviction.h"

namespace berth {

/// One thread's search for the node where evicting costs least.
class NodeSearch {
 public:
  struct Candidate {
    EvictionCost cost = EvictionCost::never();
    std::int32_t name_rank = 0;
    NodeId node = kNoNode;

    auto operator<=>(const Candidate&) const = default;
  };

  /// `floors` are those of CostFloors, and may be empty.
  NodeSearch(const Attempt& attempt, std::span<const EvictionCost> floors, const Candidate& best);

  void consider(NodeId node, PotentialVictims& victims) {
    if (floors_.empty() || at(node, floors_[node]) < best_ || victims.has_gang_members() || !lacks_only_resources(node))
      weigh(node, victims);
  }
  const Candidate& best() const { return best_; }

 private:
  Candidate at(NodeId node, const EvictionCost& cost) const { return {cost, name_rank_of(tie_breaks_[node]), node}; }
  void weigh(NodeId node, PotentialVictims& victims);
  bool lacks_only_resources(NodeId node);
  bool try_non_violating(NodeId node, PotentialVictims& victims);
  template <class PodInfos>
  void offer(NodeId node, const VictimChoice& choice, const PodInfos& candidates);

  const Attempt& attempt_;
  std::span<const EvictionCost> floors_;
  const Key* tie_breaks_;
  std::int32_t priority_;
  std::span<const std::int32_t> allowed_;
  bool evictions_only_help_;  ///< Unlike with pod affinity, or a port that PortSet has lost.
  std::span<const Ask> fit_;
  NodeTrial trial_;
  std::optional<NodeEviction> among_gangs_;
  Candidate best_;
};

}  // namespace berth
