// Changes to a cluster's nodes, and what becomes of their pods.
#pragma once

#include "host/model/cluster.h"

namespace berth::plan {

/// As on the command line. NODES is a name or a label selector.
struct WhatIf {
  std::vector<std::string> cordon;
  std::vector<std::string> remove_nodes;
  std::vector<std::string> taint;      ///< NODES:KEY[=VALUE]:EFFECT
  std::vector<std::string> add_nodes;  ///< LIKE_NODE=COUNT
  bool repack = false;
  /// By path, for each LIKE_NODE that is a file.
  absl::flat_hash_map<std::string, NodePtr> node_files;

  /// Throws InputError if there is no such node.
  const NodePtr& model_named(std::string_view like, const Cluster& cluster) const;
};

/// Throws InputError.
void apply(const WhatIf& what_if, Cluster& cluster);

struct Engine;
/// Plays the what-ifs and the rollouts, for good. Gives how many of their pods get no node.
std::int64_t settle_what_if(Cluster& cluster, const Engine& engine);

using NodeNames = absl::flat_hash_set<Symbol>;

/// These two throw InputError if they find none. A selector never matches a node that a what-if has added.
const NodePtr& node_named(std::string_view name, std::span<const NodePtr> nodes);
NodeNames nodes_matching(std::string_view selector, std::span<const NodePtr> nodes);

void cordon(const NodeNames& names, Cluster& cluster);
/// Their pods' replacements are then pending.
void remove_nodes(const NodeNames& names, Cluster& cluster);

}  // namespace berth::plan
