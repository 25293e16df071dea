#include "host/model/profile.h"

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

Profile::Profile() {
  std::array<std::vector<Plugin>, kPointCount> by_point;
  for (const PluginInfo& plugin : all_plugins()) {
    if (is_custom(plugin.id)) break;
    set_weight(plugin.id, plugin.default_weight);
    for (const Point point : plugin.points) by_point[static_cast<std::size_t>(point)].push_back(plugin.id);
  }
  for (std::size_t point = 0; point < kPointCount; ++point) set_plugins(static_cast<Point>(point), by_point[point]);
}

void Profile::set_plugins(Point point, std::vector<Plugin> plugins) {
  const auto index = static_cast<std::size_t>(point);
  running_[index] = 0;
  for (const Plugin plugin : plugins) running_[index] |= std::uint64_t{1} << static_cast<int>(plugin);
  plugins_[index] = std::move(plugins);
}

bool Profile::ignores(Symbol resource) const {
  if ((ignored_resources.empty() && ignored_resource_groups.empty()) || !is_extended(resource)) return false;
  const std::string_view group = resource.text().substr(0, resource.text().find('/'));
  return std::ranges::find(ignored_resources, resource) != ignored_resources.end() ||
         std::ranges::find(ignored_resource_groups, group, &Symbol::text) != ignored_resource_groups.end();
}

bool Extender::manages(const PodSpec& spec) const {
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
