// A rolling upgrade of a pool: its nodes are drained in turn, and each comes back new.
#pragma once

#include "host/plan/moves/move_plan.h"

namespace berth::plan {

struct UpgradeLimits {
  std::int64_t surge = 1;        ///< New nodes that may join before the old ones go.
  std::int64_t unavailable = 0;  ///< Old nodes that may go before the new ones join.
};

struct Upgrade {
  struct Step {
    std::vector<Symbol> nodes;
    std::vector<Symbol> added;  ///< For each of them, the node that takes its place.
    std::int64_t moved = 0;
    std::int64_t waited = 0;  ///< Pods that have no node until the step's last new ones join, or even longer.
  };

  std::vector<Symbol> nodes;
  std::vector<Step> steps;  ///< Those that finish.
  MovePlan plan;
  bool is_narrowed = false;  ///< Budgets do not allow as many unavailable nodes as the limits do.
  std::vector<NodeLoad> loads_after;

  bool completes() const { return plan.drain.blocked.empty() && plan.drain.played.all_fits(); }
};

/// Adds the new nodes to the cluster. `on_progress` may be empty. Throws InputError.
Upgrade plan_upgrade(const DrainOptions& options, UpgradeLimits limits, Cluster& cluster, const Engine& engine,
                     const std::function<void(double)>& on_progress);

}  // namespace berth::plan
