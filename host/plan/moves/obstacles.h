// What keeps a pod or a node where it is, however much room there may be elsewhere.
#pragma once

#include "host/plan/moves/move_options.h"
#include "host/plan/moves/plan_trial.h"

namespace berth::plan {

/// Pods that must be evicted together: one pod, or a whole gang.
using EvictionUnit = absl::InlinedVector<const Pod*, 1>;

/// It judges the cluster as it is before any trial.
class Obstacles {
 public:
  struct NodeContents {
    std::vector<EvictionUnit> movable;
    std::string obstacle;  ///< Why the node cannot be emptied and removed. Empty if nothing is known to prevent it.
  };

  Obstacles(TrialCluster& base, const MoveOptions& options);

  NodeContents examine(const Node& node) const;

 private:
  std::string obstacle_of(const Pod& pod) const;
  std::string obstacle_of(const Node& node) const;
  void add_gang(const Gang& gang, const EvictionUnit& here, NodeContents& contents) const;

  TrialCluster& base_;
  bool deletes_empty_dirs_;
  absl::flat_hash_map<Symbol, std::string> attached_;  ///< By node, a volume or a nominated pod that needs it.
};

}  // namespace berth::plan
