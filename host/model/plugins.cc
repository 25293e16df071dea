#include "host/model/plugins.h"

#include <stdexcept>

namespace berth {
namespace {

std::deque<PluginInfo>& plugin_registry() {
  static std::deque<PluginInfo> plugins = built_in_plugins();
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
