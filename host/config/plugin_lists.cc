#include "host/config/plugin_lists.h"

#include <fmt/format.h>

namespace berth {
namespace {

constexpr std::array<std::string_view, kPointCount> kPointNames{"preEnqueue", "queueSort", "preFilter", "filter",
                                                                "postFilter", "preScore",  "score",     "reserve",
                                                                "permit",     "preBind",   "bind",      "postBind"};

/// scheduler-plugins' gangs. berth honours PodGroups in every profile, so all that is left of the plugin is its sort,
/// which goes by priority and age as PrioritySort does.
constexpr std::string_view kCoscheduling = "Coscheduling";
constexpr std::array kCoschedulingPoints{Point::kQueueSort, Point::kPreFilter, Point::kPostFilter,
                                         Point::kReserve,   Point::kPermit,    Point::kPostBind};

struct Weighted {
  Plugin plugin;
  std::int32_t weight;
};

bool lists(const std::vector<Weighted>& list, Plugin plugin) {
  return std::ranges::find(list, plugin, &Weighted::plugin) != list.end();
}

/// One extension point's `enabled` and `disabled`.
struct PluginSet {
  std::vector<Weighted> enabled;
  std::vector<std::string_view> disabled;
  bool enables_coscheduling = false;

  bool disables(std::string_view plugin) const {
    return std::ranges::any_of(disabled, [&](std::string_view name) { return name == "*" || name == plugin; });
  }
  bool disables(Plugin plugin) const { return disables(info(plugin).name); }
};

PluginSet decode_plugin_set(const Field& field, std::optional<Point> point) {
  field.allow_only({"enabled", "disabled"});
  PluginSet set;
  field["enabled"].for_each([&](const Field& item) {
    item.allow_only({"name", "weight"});
    const Field name = item["name"];
    const PluginInfo* plugin = find_plugin(name.required_text());
    if (plugin == nullptr && name.text() == kCoscheduling) {
      if (point && std::ranges::count(kCoschedulingPoints, *point) == 0)
        name.fail("Coscheduling does not run at this point");
      if (std::exchange(set.enables_coscheduling, true)) name.fail("Coscheduling is listed twice");
      return;
    }
    if (plugin == nullptr) {
      std::vector<std::string_view> known;
      for (const PluginInfo& each : all_plugins()) known.push_back(each.name);
      known.push_back(kCoscheduling);
      name.fail(fmt::format("there is no plugin \"{}\"; the known ones are {}", name.text(), fmt::join(known, ", ")));
    }
    if (point && !plugin->implements(*point)) name.fail(fmt::format("{} does not run at this point", plugin->name));
    if (lists(set.enabled, plugin->id)) name.fail(fmt::format("{} is listed twice", plugin->name));
    set.enabled.push_back({plugin->id, std::max(item["weight"].int32(0), 1)});
  });
  set.disabled = field["disabled"].list([](const Field& item) {
    item.allow_only({"name", "weight"});
    return item["name"].required_text();
  });
  return set;
}

std::vector<Weighted> merge_multi_point(const PluginSet& set) {
  std::vector<Weighted> merged;
  for (const PluginInfo& each : all_plugins()) {
    if (!is_custom(each.id) && !set.disables(each.id)) merged.push_back({each.id, each.default_weight});
  }
  for (const Weighted& enabled : set.enabled) {
    const auto place = std::ranges::find(merged, enabled.plugin, &Weighted::plugin);
    (place == merged.end() ? merged.emplace_back() : *place) = enabled;
  }
  return merged;
}

/// Those in both lists come first, then the rest of multiPoint's, then the rest of the point's own.
std::vector<Weighted> merge_point(const std::vector<Weighted>& multi_point, const PluginSet& set, Point point) {
  std::vector<Weighted> inherited;
  std::ranges::copy_if(multi_point, std::back_inserter(inherited), [&](const Weighted& each) {
    return info(each.plugin).implements(point) && !set.disables(each.plugin);
  });
  std::vector<Weighted> merged;
  const auto out = std::back_inserter(merged);
  std::ranges::copy_if(set.enabled, out, [&](const Weighted& each) { return lists(inherited, each.plugin); });
  std::ranges::copy_if(inherited, out, [&](const Weighted& each) { return !lists(set.enabled, each.plugin); });
  std::ranges::copy_if(set.enabled, out, [&](const Weighted& each) { return !lists(inherited, each.plugin); });
  return merged;
}

/// kube-scheduler starts with such a profile, but then fails every pod that reaches the plugin.
void require_preparation(const Field& plugins, const Profile& profile, Point first, Point second,
                         std::initializer_list<Plugin> needy) {
  for (const Plugin plugin : needy) {
    if (profile.runs(plugin, second) && !profile.runs(plugin, first)) {
      plugins[kPointNames[static_cast<std::size_t>(first)]].fail(fmt::format(
          "{} must run here, as it runs at {}", info(plugin).name, kPointNames[static_cast<std::size_t>(second)]));
    }
  }
}

void validate(const Field& plugins, const Profile& profile) {
  using enum Plugin;
  if (profile.at(Point::kQueueSort).empty())
    plugins["queueSort"].fail("needs one plugin: PrioritySort or Coscheduling");
  if (profile.at(Point::kBind).empty()) plugins["bind"].fail("needs a plugin: DefaultBinder");
  require_preparation(plugins, profile, Point::kPreFilter, Point::kFilter,
                      {kNodePorts, kNodeResourcesFit, kVolumeRestrictions, kVolumeBinding, kPodTopologySpread,
                       kInterPodAffinity, kDynamicResources});
  require_preparation(plugins, profile, Point::kPreScore, Point::kScore,
                      {kTaintToleration, kPodTopologySpread, kInterPodAffinity});
  std::int64_t weights = 0;
  for (const Plugin plugin : profile.at(Point::kScore)) weights += profile.weight(plugin);
  if (weights > kMaxWeightSum)
    plugins.fail(fmt::format("the score weights add up to more than the limit of {}", kMaxWeightSum));
}

}  // namespace

const PluginInfo* find_plugin(std::string_view name) {
  const auto found = std::ranges::find(all_plugins(), name, &PluginInfo::name);
  return found == all_plugins().end() ? nullptr : &*found;
}

void decode_plugin_lists(const Field& plugins, Profile& profile) {
  plugins.for_each_member([](std::string_view key, const Field& value) {
    if (key != "multiPoint" && std::ranges::find(kPointNames, key) == kPointNames.end()) {
      value.fail(fmt::format("is not multiPoint or one of {}", fmt::join(kPointNames, ", ")));
    }
  });
  const PluginSet everywhere = decode_plugin_set(plugins["multiPoint"], std::nullopt);
  const std::vector<Weighted> multi_point = merge_multi_point(everywhere);
  for (std::size_t index = 0; index < kPointCount; ++index) {
    const auto point = static_cast<Point>(index);
    const PluginSet set = decode_plugin_set(plugins[kPointNames[index]], point);
    std::vector<Plugin> order;
    for (const Weighted& each : merge_point(multi_point, set, point)) {
      order.push_back(each.plugin);
      if (point == Point::kScore) profile.set_weight(each.plugin, each.weight);
    }
    const bool runs_coscheduling =
        set.enables_coscheduling || (everywhere.enables_coscheduling && !set.disables(kCoscheduling));
    if (point == Point::kQueueSort && runs_coscheduling) order = {Plugin::kPrioritySort};
    profile.set_plugins(point, std::move(order));
  }
  validate(plugins, profile);
}

}  // namespace berth
