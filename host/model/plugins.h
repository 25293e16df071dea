// kube-scheduler's plugins and extension points, and the custom plugins that a program has added.
#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "include/berth/plugin.h"

namespace berth {

/// In upstream's default order. Custom plugins take the numbers after these.
enum class Plugin : std::uint8_t {
  kSchedulingGates,
  kPrioritySort,
  kNodeUnschedulable,
  kNodeName,
  kTaintToleration,
  kNodeAffinity,
  kNodePorts,
  kNodeResourcesFit,
  kVolumeRestrictions,
  kNodeVolumeLimits,
  kVolumeBinding,
  kVolumeZone,
  kPodTopologySpread,
  kInterPodAffinity,
  kDynamicResources,
  kDefaultPreemption,
  kBalancedAllocation,
  kImageLocality,
  kDefaultBinder,
};
inline constexpr std::size_t kMostPlugins = 64;

inline bool is_custom(Plugin plugin) { return plugin > Plugin::kDefaultBinder; }

enum class Point : std::uint8_t {
  kPreEnqueue,
  kQueueSort,
  kPreFilter,
  kFilter,
  kPostFilter,
  kPreScore,
  kScore,
  kReserve,
  kPermit,
  kPreBind,
  kBind,
  kPostBind,
};
inline constexpr std::size_t kPointCount = static_cast<std::size_t>(Point::kPostBind) + 1;

struct PluginInfo {
  Plugin id;
  std::string name;
  std::int32_t default_weight;
  std::vector<Point> points;
  decltype(plugin::Definition::make) make;  ///< For a custom plugin.

  bool implements(Point point) const { return std::ranges::find(points, point) != points.end(); }
};

/// Adds to the plugins that profiles may enable. Call it before any other thread starts.
void register_plugin(const plugin::Definition& definition);
const std::deque<PluginInfo>& all_plugins();
inline const PluginInfo& info(Plugin plugin) { return all_plugins()[static_cast<std::size_t>(plugin)]; }

}  // namespace berth
