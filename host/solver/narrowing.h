#pragma once

#include "host/solver/attempt.h"

namespace berth {

/// Finds the node for a pod on which more than its shape and plan have a say: a gang's domain, volumes,
/// nominees, custom plugins or extenders. Each bars nodes from the pod's row.
class Narrowing {
 public:
  explicit Narrowing(const ReserveContext& context) : context_(context), barred_(context.queue.tables().word_count) {}

  /// The same filters on one node.
  bool admits(Attempt& attempt, NodeId node) const;
  /// kNoNode if the pod fits nowhere.
  NodeId best_node(Attempt& attempt, Row& row, Chooser& chooser);

 private:
  void bar_for_own_rules(const Attempt& attempt);
  void ask_others(Attempt& attempt, const std::vector<Key>& feasible);
  NodeId best_with_others_scores(const Attempt& attempt, const std::vector<Key>& keys) const;

  const ReserveContext& context_;
  std::vector<Word> barred_;
};

}  // namespace berth
