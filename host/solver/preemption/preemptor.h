#pragma once

#include <variant>

#include "host/rules/messages.h"
#include "host/solver/preemption/cost_floors.h"
#include "host/solver/preemption/node_search.h"

namespace berth {

/// DefaultPreemption, over every node.
class Preemptor {
 public:
  struct Choice {
    NodeId node;
    std::vector<PodId> victims;  ///< The members of a gang may be on other nodes.
  };

  Preemptor(const ReserveContext& context, ClusterState& state) : context_(context), state_(state) {}

  /// `resolvable` is the nodes where evictions could help. It changes nothing.
  std::variant<Choice, NoPreemption> find_room(const Attempt& attempt, std::span<const Word> resolvable);

 private:
  const PodInfo& info_of(const Pod& victim, const Node& node) const;
  NodeId search(const Attempt& attempt, std::span<const Word> resolvable);
  std::optional<Eviction> ask_extenders(const Attempt& attempt, std::span<const Word> resolvable) const;
  NoPreemption explain(const Attempt& attempt, std::span<const Word> resolvable) const;

  const ReserveContext& context_;
  ClusterState& state_;
  std::span<PotentialVictims> potential_victims_;  ///< By node. Empty until some pod may have victims.
  std::optional<CostFloors> floors_;
};

}  // namespace berth
