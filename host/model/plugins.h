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
  kNodeDeclaredFeatures,
};
inline constexpr std::size_t kMostPlugins = 64;

inline bool is_custom(Plugin plugin) { return plugin > Plugin::kNodeDeclaredFeatures; }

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

/// In the order of the enum.
inline std::deque<PluginInfo> built_in_plugins() {
  using enum Plugin;
  using enum Point;
  return {
      {kSchedulingGates, "SchedulingGates", 1, {kPreEnqueue}},
      {kPrioritySort, "PrioritySort", 1, {kQueueSort}},
      {kNodeUnschedulable, "NodeUnschedulable", 1, {kFilter}},
      {kNodeName, "NodeName", 1, {kFilter}},
      {kTaintToleration, "TaintToleration", 3, {kFilter, kPreScore, kScore}},
      {kNodeAffinity, "NodeAffinity", 2, {kPreFilter, kFilter, kPreScore, kScore}},
      {kNodePorts, "NodePorts", 1, {kPreFilter, kFilter}},
      {kNodeResourcesFit, "NodeResourcesFit", 1, {kPreFilter, kFilter, kPreScore, kScore}},
      {kVolumeRestrictions, "VolumeRestrictions", 1, {kPreFilter, kFilter}},
      {kNodeVolumeLimits, "NodeVolumeLimits", 1, {kPreFilter, kFilter}},
      {kVolumeBinding, "VolumeBinding", 1, {kPreFilter, kFilter, kPreScore, kScore, kReserve, kPreBind}},
      {kVolumeZone, "VolumeZone", 1, {kPreFilter, kFilter}},
      {kPodTopologySpread, "PodTopologySpread", 2, {kPreFilter, kFilter, kPreScore, kScore}},
      {kInterPodAffinity, "InterPodAffinity", 2, {kPreFilter, kFilter, kPreScore, kScore}},
      {kDynamicResources,
       "DynamicResources",
       2,
       {kPreEnqueue, kPreFilter, kFilter, kPostFilter, kScore, kReserve, kPreBind}},
      {kDefaultPreemption, "DefaultPreemption", 1, {kPreEnqueue, kPostFilter}},
      {kBalancedAllocation, "NodeResourcesBalancedAllocation", 1, {kPreScore, kScore}},
      {kImageLocality, "ImageLocality", 1, {kScore}},
      {kDefaultBinder, "DefaultBinder", 1, {kBind}},
      {kNodeDeclaredFeatures, "NodeDeclaredFeatures", 1, {kPreFilter, kFilter}},
  };
}

/// Adds to the plugins that profiles may enable. Call it before any other thread starts.
void register_plugin(const plugin::Definition& definition);
const std::deque<PluginInfo>& all_plugins();
inline const PluginInfo& info(Plugin plugin) { return all_plugins()[static_cast<std::size_t>(plugin)]; }

}  // namespace berth
