#pragma once

#include "host/model/cluster.h"

namespace berth::control {

struct NodeCount {
  NodePtr like;
  std::int64_t count;
};

/// Adds nodes named LIKE-new-0, LIKE-new-1, ..., as they would be on joining: with no images, and no taints that the
/// model has for its condition. Each gets the model's attach limits, storage capacity and static pods, and its
/// DaemonSets' pods, which are pending and go first. Throws InputError past the limits on size.
void add_nodes(std::span<const NodeCount> fleet, Cluster& cluster);

/// Equal for nodes whose copies would be alike, as far as sizes, taints and zones go.
std::size_t kind_of_node(const Node& node);

}  // namespace berth::control
