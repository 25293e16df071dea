#pragma once

#include "host/solver/match/row.h"
#include "host/solver/topology/spread_scores.h"

namespace berth {

/// Finds the node for a pod that softly spreads, but whose shape is too rare to repay a row: one pod in a running
/// scheduler, or each of a lost node's.
///
/// Nodes fall into a few *tiers* with equal spreading scores. Each tier is searched as a shortlist is, from the best
/// tier down, until none could catch up.
class LoneSearch {
 public:
  explicit LoneSearch(const ReserveContext& context) : context_(context) {}

  static bool serves(const TopologyRules& rules);
  /// kNoNode if the pod fits nowhere.
  NodeId best_node(ShapeId shape, const TopologyRules& rules);

 private:
  /// The feasible nodes of one of the partition's groups that hold so many of the counted pods.
  struct Tier {
    std::int32_t group;
    std::int32_t own_count;
    std::int32_t nodes;
    NodeId example;
    SpreadScore spread;
  };

  void keep_feasible(const Shape& shape);
  void count(const TopologyRules& rules);
  void form_tiers(const Partition& partition);
  std::int64_t scored_domains(const Topology& topology) const;
  void score_tiers(const TopologyRules& rules);
  void select(const Tier& tier, const Partition& partition);

  const ReserveContext& context_;
  AlignedVector<Word> masks_;
  AlignedVector<Word> feasible_;
  AlignedVector<Word> scratch_;
  std::vector<std::vector<std::int64_t>> counts_;  ///< By term and broad domain.
  std::vector<std::int32_t> own_counts_;           ///< By node. All zero between searches.
  std::vector<std::pair<NodeId, std::int32_t>> holders_;
  std::vector<Tier> tiers_;
};

}  // namespace berth
