// How well one configuration packs a cluster.
#pragma once

#include "host/plan/node_loads.h"

namespace berth::plan {

struct Packing {
  PlayResult played;
  std::vector<NodeLoad> loads;
  std::int64_t placed = 0;
  std::int64_t evicted = 0;
  std::int64_t empty_nodes = 0;
  /// For each resource that the pending pods request: what is free on nodes with no room for any pod that does.
  ResourceList stranded;
};

Packing assess_packing(const Cluster& cluster, PlayResult played);

/// The decisions for each pod that the two give different nodes, or a node and none.
std::vector<std::pair<const Decision*, const Decision*>> find_differences(const Packing& first, const Packing& second);

}  // namespace berth::plan
