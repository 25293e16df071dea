#include "host/model/plugins.h"

#include <stdexcept>

namespace berth {
namespace {

std::deque<PluginInfo>& plugin_registry() {
  using enum Plugin;
  using enum Point;
  static std::deque<PluginInfo> plugins{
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
      {kDynamicResources, "DynamicResources", 1, {kPreEnqueue, kPreFilter, kFilter, kPostFilter, kReserve, kPreBind}},
      {kDefaultPreemption, "DefaultPreemption", 1, {kPreEnqueue, kPostFilter}},
      {kBalancedAllocation, "NodeResourcesBalancedAllocation", 1, {kPreScore, kScore}},
      {kImageLocality, "ImageLocality", 1, {kScore}},
      {kDefaultBinder, "DefaultBinder", 1, {kBind}},
  };
  return plugins;
}

}  // namespace

const std::deque<PluginInfo>& all_plugins() { return plugin_registry(); }

void register_plugin(const plugin::Definition& definition) {
  std::deque<PluginInfo>& plugins = plugin_registry();
  if (std::ranges::find(plugins, definition.name, &PluginInfo::name) != plugins.end()) {
    throw std::invalid_argument("there is already a plugin named " + definition.name);
  }
  if (plugins.size() == kMostPlugins) throw std::length_error("there are too many custom plugins");
  PluginInfo added{static_cast<Plugin>(plugins.size()), definition.name, 1, {}, definition.make};
  if (definition.filters) added.points.push_back(Point::kFilter);
  if (definition.scores) added.points.push_back(Point::kScore);
  plugins.push_back(std::move(added));
}

}  // namespace berth
