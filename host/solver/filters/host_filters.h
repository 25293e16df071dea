#pragma once

#include "host/solver/attempt.h"
#include "host/solver/match/row.h"

namespace berth {

/// Finds the node for a pod on which more than its shape and rule set have a say: a gang's domain, a HostFilter,
/// nominees, custom plugins or extenders. Each excludes nodes from the pod's row.
class HostFilters {
 public:
  explicit HostFilters(const ReserveContext& context)
      : context_(context), excluded_(context.queue.tables().word_count) {}

  /// The same filters on one node.
  bool admits(Attempt& attempt, NodeId node) const;
  /// Throws AttemptError if some node gets as far as a host filter that fails on it. The first by name is reported.
  void raise_first_error(const Attempt& attempt) const;

  /// kNoNode if the pod fits nowhere.
  NodeId best_node(Attempt& attempt, Row& row, TopologyScorer& scorer);

 private:
  void exclude_by_own_rules(const Attempt& attempt);
  void ask_others(Attempt& attempt, const std::vector<Key>& feasible);
  NodeId best_with_others_scores(const Attempt& attempt, const std::vector<Key>& keys) const;

  const ReserveContext& context_;
  std::vector<Word> excluded_;
};

}  // namespace berth
