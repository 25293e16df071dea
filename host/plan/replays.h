#pragma once

#include <atomic>
#include <map>

#include "host/plan/play.h"
#include "host/plan/variants.h"

namespace berth::plan {

/// What one variant comes to.
struct Replay {
  std::uint64_t hash = 0;  ///< Of all its placements, in order.
  std::int32_t placed = 0;
  std::int32_t unplaced = 0;
  std::int32_t nodes_used = 0;  ///< Those that take a pending pod.
  bool fits = false;            ///< `place` would exit with 0.
  bool is_finished = false;
  bool is_handed_back = false;  ///< The ordinary solver has played it, and the kernel has not.

  bool operator==(const Replay&) const = default;
};

/// The variants that differ only in their order.
struct Setting {
  std::size_t first_variant;
  std::int64_t nodes_added = 0;
  std::int64_t orders = 0;
  std::int64_t orders_that_fit = 0;
  std::int32_t fewest_placed = INT32_MAX;
  std::int32_t most_placed = 0;
  double mean_unplaced = 0;
  double mean_nodes_used = 0;
};

/// So many of the best settings are shown, unless the output is wide.
inline constexpr std::size_t kSettingsShown = 15;

struct Replays {
  std::vector<Replay> all;  ///< One for each variant.
  /// The best first: by the share of orders that fit, then by the fewest pods unplaced, nodes added and nodes used.
  std::vector<Setting> settings;
  std::map<std::string, std::int64_t> handed_back;  ///< How many variants, for each reason.
  std::int64_t checked = 0;                         ///< Those that both the kernel and the ordinary solver played.
};

/// A cluster before any what-if, and the configurations before any weight.
struct ReplayInput {
  const Cluster& cluster;
  std::span<const SchedulerConfig> configs;
  const Engine& engine;
  Backend& kernel;  ///< It runs the replay kernel.
};

/// The ordinary solver also plays the settings that are shown and a random sample, and a difference is a logic_error.
/// Once `stop` is set, no more variants are started. Throws InputError.
Replays replay_all(const VariantSpace& space, const ReplayInput& input, const std::atomic<bool>& stop,
                   const std::function<void(double)>& on_progress);

Replay summarise(const PlayResult& played);

/// Applies the variant's what-ifs to `cluster`, and plays it there.
PlayResult play_variant(const VariantFlags& variant, SchedulerConfig config, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
