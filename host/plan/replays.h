#pragma once

#include <atomic>

#include "host/plan/play.h"
#include "host/plan/variants.h"

namespace berth::plan {

/// What one variant comes to.
struct Replay {
  std::int32_t placed = 0;
  std::int32_t unplaced = 0;
  std::int32_t nodes_used = 0;  ///< Those that take a pending pod.
  std::int32_t nodes_added = 0;
  bool fits = false;  ///< `place` would exit with 0.
  bool is_finished = false;
};

/// The variants that differ only in their order.
struct Setting {
  std::size_t first_variant;
  std::int32_t nodes_added = 0;
  std::int64_t orders = 0;
  std::int64_t orders_that_fit = 0;
  std::int32_t fewest_placed = INT32_MAX;
  std::int32_t most_placed = 0;
  double mean_unplaced = 0;
  double mean_nodes_used = 0;
};

/// A cluster before any what-if, and the configurations before any weight.
struct ReplayInput {
  const Cluster& cluster;
  std::span<const SchedulerConfig> configs;
  const Engine& engine;
};

/// One for each variant. Once `stop` is set, no more are started. Throws InputError.
std::vector<Replay> replay_all(const VariantSpace& space, const ReplayInput& input, const std::atomic<bool>& stop,
                               const std::function<void(double)>& on_progress);

/// The best first: by the share of orders that fit, then by the fewest pods unplaced, nodes added and nodes used.
std::vector<Setting> rank_settings(const VariantSpace& space, std::span<const Replay> replays);

/// Applies the variant's what-ifs to `cluster`, and plays it there.
PlayResult play_variant(const VariantFlags& variant, SchedulerConfig config, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
