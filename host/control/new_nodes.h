#pragma once

#include <absl/container/flat_hash_set.h>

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

/// The labels, other than zones and regions, that tie volumes with no driver to their nodes. A value that only one node
/// has stands for that node.
absl::flat_hash_set<Symbol> local_disk_keys(const Storage& storage);

/// Equal for nodes whose copies would be alike, as far as sizes, taints and zones go.
std::size_t kind_of_node(const Node& node);

}  // namespace berth::control
