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
    std::vector<PodId> victims;
  };

  Preemptor(const ReserveContext& context, ClusterState& state) : context_(context), state_(state) {}

  /// `resolvable` is the nodes where evictions could help. It changes nothing.
  std::variant<Choice, NoPreemption> find_room(const Attempt& attempt, std::span<const Word> resolvable);

 private:
  void follow_changes();
  void follow_budget(std::span<const NodeId> nodes, std::int32_t least_allowed);
  std::optional<VictimChoice> try_node(NodeTrial& trial, NodeId node, std::int32_t priority) const;
  NodeId search(const Attempt& attempt, std::span<const Word> resolvable);
  std::optional<Choice> ask_extenders(const Attempt& attempt, std::span<const Word> resolvable) const;
  NoPreemption explain(const Attempt& attempt, std::span<const Word> resolvable) const;

  const ReserveContext& context_;
  ClusterState& state_;
  std::vector<PotentialVictims> potential_victims_;
  std::optional<CostFloors> floors_;
  std::vector<std::int32_t> allowed_;                 ///< The budgets, as the lists of victims know them.
  std::vector<std::vector<NodeId>> nodes_of_budget_;  ///< In order, once for each potential victim.
  std::size_t journal_read_ = 0;
};

}  // namespace berth
