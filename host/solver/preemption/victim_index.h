#pragma once

#include <absl/container/node_hash_map.h>

#include "host/solver/preemption/cost_floors.h"
#include "host/solver/preemption/room_without_victims.h"

namespace berth {

/// Every node's potential victims, and what is computed from them. They last from one solve to the next, and are
/// repaired from the journal.
///
/// Pods that the solve under way has placed are left out: only a gang's could have a low enough priority, and a gang
/// must not be split.
class VictimIndex final : public DerivedState {
 public:
  explicit VictimIndex(ClusterState& state) : state_(state) {}

  void remove_pod(const Pod& pod, NodeId node) override;
  void note_protected(const Pod& pod, NodeId node) override { remove_pod(pod, node); }
  /// Call it before the others.
  void catch_up();

  std::span<PotentialVictims> by_node() { return by_node_; }
  std::span<const Word> nodes_with_gang_members() const { return with_gang_members_; }
  RoomWithoutVictims& room_below(std::int32_t priority);
  /// Of size classes and priorities. Past this many, all of their floors are forgotten.
  std::size_t most_floors() const;
  /// As CostFloors::cheapest().
  NodeCost cheapest(const Tables& tables, const Brackets& size_class, std::int32_t priority, const Brackets& request,
                    std::span<const Word> among);

 private:
  void rebuild();
  template <class FootprintOf>
  void add_missing(NodeId node, const FootprintOf& footprint_of);
  void follow_budgets();

  ClusterState& state_;
  JournalCursor cursor_;
  std::vector<PotentialVictims> by_node_;
  std::vector<Word> with_gang_members_;
  std::uint32_t solve_ = 0;
  std::vector<NodeId> incomplete_;     ///< Their lists lack the pods that this solve has placed.
  std::vector<std::int32_t> allowed_;  ///< The budgets, as the lists know them.
  std::vector<absl::flat_hash_map<NodeId, std::int32_t>> pods_of_budget_;
  Journal<NodeId> changes_;  ///< The nodes whose room or whose order of reprieve has changed.
  absl::node_hash_map<std::pair<Brackets, std::int32_t>, CostFloors> floors_;
  absl::node_hash_map<std::int32_t, RoomWithoutVictims> rooms_;
};

}  // namespace berth
