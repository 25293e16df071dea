#include "host/model/profile.h"

namespace berth {

Profile::Profile() {
  std::array<std::vector<Plugin>, kPointCount> by_point;
  for (const PluginInfo& plugin : all_plugins()) {
    if (is_custom(plugin.id)) break;
    set_weight(plugin.id, plugin.default_weight);
    for (const Point point : plugin.points) by_point[static_cast<std::size_t>(point)].push_back(plugin.id);
  }
  for (std::size_t point = 0; point < kPointCount; ++point) set_plugins(static_cast<Point>(point), by_point[point]);
}

const Profile& Profile::of_kubelet() {
  static const Profile kubelet = [] {
    using enum Plugin;
    Profile profile;
    profile.set_plugins(Point::kFilter, {kTaintToleration, kNodeAffinity, kNodePorts, kNodeResourcesFit});
    profile.set_plugins(Point::kPostFilter, {});
    profile.set_plugins(Point::kScore, {});
    return profile;
  }();
  return kubelet;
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

}  // namespace berth
