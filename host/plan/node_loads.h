#pragma once

#include "host/plan/play_result.h"

namespace berth::plan {

struct NodeLoad {
  NodePtr node;
  SymbolMap<std::int64_t> requested;  ///< With the number of pods.
  bool is_empty = true;               ///< It has only DaemonSets' and static pods.

  std::int64_t allocatable(Symbol resource) const { return node->allocatable.get(resource).amount(resource); }
  std::int64_t free(Symbol resource) const {
    return std::max<std::int64_t>(allocatable(resource) - requested.get(resource), 0);
  }
};

/// Once the play is over. In the order of the cluster's nodes.
std::vector<NodeLoad> measure_loads(const Cluster& cluster, const PlayResult& played);

}  // namespace berth::plan
