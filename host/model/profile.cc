#include "host/model/profile.h"

namespace berth {

const std::array<PluginInfo, kPluginCount>& all_plugins() {
  using enum Plugin;
  using enum Point;
  static const std::array<PluginInfo, kPluginCount> plugins{{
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
  }};
  return plugins;
}

Profile::Profile() {
  std::array<std::vector<Plugin>, kPointCount> by_point;
  for (const PluginInfo& plugin : all_plugins()) {
    set_weight(plugin.plugin, plugin.default_weight);
    for (const Point point : plugin.points) by_point[static_cast<std::size_t>(point)].push_back(plugin.plugin);
  }
  for (std::size_t point = 0; point < kPointCount; ++point) set_plugins(static_cast<Point>(point), by_point[point]);
}

void Profile::set_plugins(Point point, std::vector<Plugin> plugins) {
  const auto index = static_cast<std::size_t>(point);
  running_[index] = 0;
  for (const Plugin plugin : plugins) running_[index] |= 1U << static_cast<int>(plugin);
  plugins_[index] = std::move(plugins);
}

bool Profile::ignores(Symbol resource) const {
  if ((ignored_resources.empty() && ignored_resource_groups.empty()) || !is_extended(resource)) return false;
  const std::string_view group = resource.text().substr(0, resource.text().find('/'));
  return std::ranges::find(ignored_resources, resource) != ignored_resources.end() ||
         std::ranges::find(ignored_resource_groups, group, &Symbol::text) != ignored_resource_groups.end();
}

bool Extender::judges(const PodSpec& spec) const {
  const auto names_one = [this](const Container& container) {
    return std::ranges::any_of(managed_resources, [&](Symbol resource) {
      return container.requests.contains(resource) || container.limits.contains(resource);
    });
  };
  return managed_resources.empty() || std::ranges::any_of(spec.containers, names_one) ||
         std::ranges::any_of(spec.init_containers, names_one);
}

std::optional<std::size_t> SchedulerConfig::find_profile(Symbol scheduler_name) const {
  const auto found = std::ranges::find(profiles, scheduler_name, &Profile::scheduler_name);
  return found == profiles.end() ? std::nullopt : std::optional<std::size_t>(found - profiles.begin());
}

}  // namespace berth
