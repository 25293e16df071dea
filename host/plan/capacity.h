// How much more a cluster holds, and how much it must grow.
#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

struct Headroom {
  std::int64_t fits = 0;          ///< Whole sets of the sample.
  std::vector<Decision> pending;  ///< Of the cluster's own pods, which go first.
  std::vector<Decision> copies;   ///< Of the sets that fit.
  Decision stopper;               ///< The first copy that does not.
};

/// Adds copies of the sample to the cluster, one set after another. They never preempt. Throws InputError if more
/// fit than berth may make.
Headroom measure_headroom(std::span<const Pod> sample, Cluster& cluster, const Engine& engine);

struct Growth {
  std::int64_t nodes_needed = 0;
  std::int64_t unplaced_before = 0;
  std::int64_t helped = 0;  ///< Of those.
  /// With that many nodes. Those that fail would not be helped by any number of them.
  std::vector<Decision> decisions;
};

/// Adds to the cluster enough copies of the node for its pending pods, when one fewer would not do.
Growth plan_growth(std::string_view like, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
