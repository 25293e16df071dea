#pragma once

#include "host/solver/preemption/cost_floors.h"
#include "host/solver/preemption/node_eviction.h"

namespace berth {

/// One thread's search for the node where evicting costs least, with every filter and every potential victim.
class NodeSearch {
 public:
  NodeSearch(const Attempt& attempt, const NodeCost& best) : attempt_(attempt), trial_(attempt), best_(best) {}

  void consider(NodeId node, const PotentialVictims& victims);
  const NodeCost& best() const { return best_; }

 private:
  void offer(NodeId node, const EvictionCost& cost);

  const Attempt& attempt_;
  NodeTrial trial_;
  std::optional<NodeEviction> among_gangs_;
  NodeCost best_;
};

}  // namespace berth
