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
  configured_[static_cast<std::size_t>(point)] = std::move(plugins);
  choose_plugins(point);
}

void Profile::set_weight(Plugin plugin, std::int32_t weight) {
  weights_[static_cast<std::size_t>(plugin)] = weight;
  choose_plugins(Point::kScore);
}

void Profile::set_rules(Rules rules) {
  rules_ = rules;
  for (std::size_t point = 0; point < kPointCount; ++point) choose_plugins(static_cast<Point>(point));
}

void Profile::choose_plugins(Point point) {
  const auto index = static_cast<std::size_t>(point);
  plugins_[index] = configured_[index];
  std::erase_if(plugins_[index], [&](Plugin plugin) {
    const Since devices = point == Point::kScore ? Since::kAlternativesAreScored : Since::kDeviceClaims;
    return (point == Point::kScore && weights_[static_cast<std::size_t>(plugin)] == 0) ||
           (plugin == Plugin::kDynamicResources && !rules_.has(devices)) ||
           (plugin == Plugin::kNodeDeclaredFeatures && !rules_.has(Since::kDeclaredFeatures));
  });
  running_[index] = 0;
  for (const Plugin plugin : plugins_[index]) running_[index] |= std::uint64_t{1} << static_cast<int>(plugin);
}

bool Profile::ignores(Symbol resource) const {
  if ((ignored_resources.empty() && ignored_resource_groups.empty()) || !is_extended(resource)) return false;
  const std::string_view group = resource.text().substr(0, resource.text().find('/'));
  return std::ranges::find(ignored_resources, resource) != ignored_resources.end() ||
         std::ranges::find(ignored_resource_groups, group, &Symbol::text) != ignored_resource_groups.end();
}

}  // namespace berth
