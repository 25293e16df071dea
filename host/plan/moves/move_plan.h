// What an operator is to do, in order, and what comes of it.
#pragma once

#include "host/plan/drain.h"
#include "host/plan/node_loads.h"

namespace berth::plan {

struct Action {
  enum class Kind : std::uint8_t {
    kCordon,
    kUncordon,
    kDrain,
    kEvict,  ///< Only some of a cordoned node's pods.
    kDelete,
    kAdd,
  };

  Kind kind;
  Symbol node;
  std::vector<const Pod*> pods;  ///< Those that a drain or an eviction takes.
  Symbol like;                   ///< The model for a node that is added.
};

struct MovePlan {
  std::vector<Action> actions;
  DrainPlan drain;
  /// Pending pods that find free room once all else is done, each with its node.
  std::vector<std::pair<const Pod*, Symbol>> placed_last;

  /// What a trial of it costs.
  std::size_t count_placed() const { return drain.played.placements.size() + placed_last.size(); }

  /// The nodes of the actions of one kind, in order.
  std::vector<Symbol> nodes(Action::Kind kind) const;
  /// The decisions for the pods that have left a node.
  std::vector<Decision> moves() const;
  /// Of the nodes that the cluster has once the plan has been carried out.
  std::vector<NodeLoad> loads_after(const Cluster& cluster) const;
};

}  // namespace berth::plan
