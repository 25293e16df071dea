#pragma once

#include "host/plan/drain.h"

namespace berth::plan {

/// What consolidate is told, with or without --for.
struct MoveOptions {
  std::string selector;  ///< Only these nodes may lose pods.
  bool delete_empty_dir_data = false;
  double effort = 1;  ///< Scales the number of pods that a search may place in trials.
  /// Told how much of the search is done, from 0 to 1.
  std::function<void(double)> on_progress;

  /// For the drains. Obstacles judges local storage, since a pod may be marked as safe to evict.
  static DrainOptions drain_options() { return {.ignore_daemon_sets = true, .delete_empty_dir_data = true}; }
  /// In the cluster's order. Throws InputError.
  std::vector<const Node*> selected_nodes(const Cluster& cluster) const;
};

}  // namespace berth::plan
