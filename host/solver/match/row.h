#pragma once

#include "host/solver/match/extreme_tracker.h"
#include "host/solver/reserve_context.h"
#include "host/solver/topology/topology_scorer.h"
#include "kernels/aligned.h"

namespace berth {

/// Every node's key for one shape, and the counts of one rule set. The backend fills it once; then it is
/// repaired from the journal, and serves each pod of its kind in turn.
class Row {
 public:
  /// For pinned pods, which need counts and no keys.
  static constexpr ShapeId kNoShape = -1;

  explicit Row(const ReserveContext& context)
      : context_(context), ranking_(counts_, context.state.nodes(), context.host) {}

  /// Adds the row's jobs. Call finish() once the backend has run them; it reads nothing that reserve changes.
  void start(ShapeId shape, const TopologyRules& rules, Tallies& tallies, Batch& batch);
  void finish();

  /// Asks for what the next catch_up() will touch. A row of a large cluster leaves the cache between its pods.
  void prefetch() const;
  /// Takes in what has been placed since. The shape may be another one, and so may the rules, of the same form.
  void catch_up(ShapeId shape, const TopologyRules& rules);

  /// Rules out these nodes, in place of the last that were. An empty span lets all of them back.
  void exclude(std::span<const Word> excluded) {
    if (!excluded.empty() || !before_exclusion_.empty()) change_exclusions(excluded);
  }
  /// kNoNode if the pod fits nowhere.
  NodeId best_node(TopologyScorer& scorer);
  /// With topology scores.
  std::vector<Key> feasible_keys(TopologyScorer& scorer);

  const TopologyCounts& counts() const { return counts_; }

 private:
  MatchedShape matched() const {
    return {context_.queue.tables(), context_.queue.tables().shapes[shape_], masks_.data()};
  }
  const Profile& profile() const { return context_.config.profile(matched().shape.scoring); }
  void rescore(std::span<const NodeId> changed);
  void change_exclusions(std::span<const Word> excluded);
  bool filter(TopologyScorer& scorer);
  void find_counted_nodes();
  RowJob job_for(ShapeId shape);
  void start_trackers();
  template <class Score>
  void replace_keys(const Score& score);
  void score_afresh();

  const ReserveContext& context_;
  ShapeId shape_ = kNoShape;
  JournalCursor cursor_;

  AlignedVector<Word> masks_;
  std::vector<Word> before_exclusion_;  ///< The shape's eligible nodes, while some are excluded.
  AlignedVector<Key> keys_;
  std::vector<NodeId> counted_nodes_;  ///< Those that may have had a count of their own, when it was last ranked.
  Extremes extremes_;                  ///< Those that the keys are normalised against.
  ExtremeTracker taints_;
  ExtremeTracker affinity_;
  TopologyCounts counts_;
  Ranking ranking_;
  std::vector<TopologyCounts::Change> changes_;
};

}  // namespace berth
