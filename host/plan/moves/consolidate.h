// Which nodes can go, in what order, and what keeps each of the others.
#pragma once

#include "host/plan/moves/obstacles.h"

namespace berth::plan {

struct Consolidation {
  struct Kept {
    Symbol node;
    std::string reason;
    bool is_not_modelled = false;
  };

  /// `kubectl drain` evicts a node's pods all at once, so their replacements reach the scheduler in any order.
  enum class Arrival : std::uint8_t {
    kAnyOrder,   ///< The plan held in every other order that was tried.
    kPodByPod,   ///< It did not, so it evicts them one at a time.
    kUnchecked,  ///< The effort did not reach to other orders.
    kFragile,    ///< It holds in berth's order, but neither in others nor one at a time.
  };

  MovePlan plan;
  std::vector<Kept> kept;  ///< By name.
  Arrival arrival = Arrival::kAnyOrder;
  std::int64_t pending_left_out = 0;  ///< Pods that find no free room even if every node stays.

  std::span<const Symbol> removable() const { return plan.drain.nodes; }
};

/// Throws InputError.
Consolidation consolidate(const MoveOptions& options, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
