#pragma once

#include <absl/container/node_hash_map.h>

#include "host/rules/victims.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// What some pods ask of one column.
struct Bracket {
  Column column;
  std::int64_t least;
  std::int64_t most;

  bool operator==(const Bracket&) const = default;
  auto fields() const { return std::tie(column, least, most); }
};
using Brackets = absl::InlinedVector<Bracket, 4>;

/// Every node's potential victims. They last from one solve to the next, and are repaired from the journal.
class VictimIndex final : public DerivedState {
 public:
  /// See CostFloors.
  struct Floors {
    std::int32_t uses = 0;
    JournalCursor cursor;
    std::vector<EvictionCost> by_node;
  };

  explicit VictimIndex(ClusterState& state) : state_(state) {}

  void catch_up();
  std::span<PotentialVictims> by_node() { return by_node_; }
  /// The nodes whose room or whose non-violating victims have changed.
  const Journal<NodeId>& changes() const { return changes_; }
  /// For pods of this size and priority. All are forgotten once there are more than `most_kept`.
  Floors& floors(const Brackets& brackets, std::int32_t priority, std::size_t most_kept);

 private:
  void rebuild();
  void list(NodeId node);
  void count_budgets(NodeId node, int pods);
  void follow_budgets();

  ClusterState& state_;
  JournalCursor cursor_;
  std::vector<PotentialVictims> by_node_;
  std::uint32_t solve_ = 0;
  std::vector<NodeId> incomplete_;     ///< Their lists lack the pods that this solve has placed.
  std::vector<std::int32_t> allowed_;  ///< The budgets, as the lists know them.
  std::vector<absl::flat_hash_map<NodeId, std::int32_t>> pods_of_budget_;
  Journal<NodeId> changes_;
  absl::node_hash_map<std::pair<Brackets, std::int32_t>, Floors> floors_;
};

}  // namespace berth
