// Which mixes of nodes are worth playing.
#pragma once

#include "host/model/cluster.h"
#include "host/model/scheduler_config.h"
#include "host/plan/fleet_search.h"

namespace berth::plan {

/// What new nodes must at least bring of one resource, and what a node of each kind does.
struct Shortfall {
  double needed;
  std::vector<double> supplied;
};

/// The pending pods' requests, less all the room that they could get in the cluster. No mix that falls short of one
/// of these can fit.
std::vector<Shortfall> find_shortfalls(const Cluster& cluster, std::span<const NodePtr> kinds,
                                       const SchedulerConfig& config);

struct Candidates {
  std::vector<Counts> mixes;  ///< The cheapest first.
  /// Any other mix that covers the shortfalls costs at least this much.
  std::int64_t complete_below;
};

/// Up to `most` of the cheapest mixes that cover the shortfalls and cost less than `limit`.
Candidates list_cheapest(std::span<const Shortfall> shortfalls, const Counts& prices, std::int64_t most_of_each,
                         std::int64_t limit, std::size_t most);

}  // namespace berth::plan
