// How much a cluster must grow.
#pragma once

#include "host/control/new_nodes.h"
#include "host/plan/play.h"

namespace berth::plan {

using Fleet = std::vector<control::NodeCount>;

std::int64_t size_of(const Fleet& fleet);

struct Growth {
  Fleet fleet;
  std::int64_t setbacks_before = 0;
  std::int64_t helped = 0;  ///< Of those.
  /// With that fleet. What still fails would not be helped by any number of such nodes.
  PlayResult played;
  /// A fleet with other kinds of node too, if that helps more.
  Fleet wider_fleet;

  bool no_number_helps() const { return setbacks_before > 0 && helped == 0; }
};

/// Adds to the cluster enough copies of these nodes for its pending pods and rollouts, when one fewer of any would not
/// do. Throws InputError.
Growth plan_growth(std::span<const NodePtr> like, Cluster& cluster, const Engine& engine);

/// Of each of so many kinds. No more can help than give each pod a node of its own.
std::int64_t most_useful_nodes(const PlayResult& played, const Cluster& cluster, std::size_t kinds);

/// The first node of each kind that the fleet lacks, up to `most` of them.
std::vector<NodePtr> other_kinds_of_node(const Cluster& cluster, const Fleet& fleet, std::size_t most);

}  // namespace berth::plan
