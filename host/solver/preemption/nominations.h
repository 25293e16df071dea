#pragma once

#include "host/solver/attempt.h"

namespace berth {

/// The queue's nominated pods. Each keeps its node from pods of no higher priority until its own turn.
class Nominations {
 public:
  Nominations(std::span<const Pod* const> pods, const EncodedQueue& queue, const ClusterState& state);

  /// The node that is still being kept for the pod, or kNoNode.
  NodeId node_of(const Pod& pod) const;
  /// Fills in the nominees that the attempt must leave room for.
  void inform(Attempt& attempt) const;

  void release(const Pod& pod);
  /// A preemption on the node takes it from the nominees of lower priority.
  void release_below(NodeId node, std::int32_t priority);

  /// For rolling back: restore() undoes the releases since mark().
  std::size_t mark() const { return released_.size(); }
  void restore(std::size_t mark);

 private:
  template <class Matches>
  void release_if(const Matches& matches);

  std::vector<Nominee> nominees_;  ///< By node.
  std::vector<Nominee*> released_;
};

}  // namespace berth
