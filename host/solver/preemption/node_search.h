#pragma once

#include "host/solver/node_trial.h"
#include "host/solver/preemption/roster.h"

namespace berth {

/// One thread's search for the node where evicting costs least.
class NodeSearch {
 public:
  struct Candidate {
    EvictionCost cost{INT32_MAX};
    std::int32_t name_rank = 0;
    NodeId node = kNoNode;

    auto operator<=>(const Candidate&) const = default;
  };

  NodeSearch(const Attempt& attempt, const Candidate& best);

  void consider(NodeId node, Roster& roster);
  const Candidate& best() const { return best_; }

 private:
  struct Need {
    Column column;
    std::int64_t lacking;
  };
  struct SpareTrial;

  bool lacks_only_resources(NodeId node);
  bool try_spares(NodeId node, Roster& roster);
  template <class Tenants>
  void offer(NodeId node, const VictimChoice& choice, const Tenants& tenants);

  const Attempt& attempt_;
  std::int32_t priority_;
  std::span<const std::int32_t> allowed_;
  bool evictions_only_help_;  ///< Unlike with pod affinity, or a port that PortSet has lost.
  std::span<const Ask> fit_;
  NodeTrial trial_;
  Candidate best_;
};

}  // namespace berth
