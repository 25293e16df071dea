// How much more a cluster holds.
#pragma once

#include <deque>

#include "host/plan/play.h"

namespace berth::plan {

struct Headroom {
  std::int64_t fits = 0;  ///< Whole sets of the sample.
  std::size_t pods_in_set = 0;
  PlayResult pending;            ///< Of the cluster's own pods, which go first.
  std::vector<Decision> copies;  ///< Of the sets that fit.
  Decision stopper;              ///< The first copy that does not.
  std::unique_ptr<std::deque<Pod>> made = std::make_unique<std::deque<Pod>>();
};

/// Places copies of the sample, one set after another. They never preempt, and each set has gangs of its own. Throws
/// InputError if more fit than berth may make.
Headroom measure_headroom(std::span<const Pod> sample, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
