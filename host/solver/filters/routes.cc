#include "host/solver/filters/routes.h"

#include "host/solver/filters/devices/device_filter.h"
#include "host/solver/filters/feature_filter.h"
#include "host/solver/filters/volumes/volume_filter.h"

namespace berth {
namespace {

template <class Filter>
FilterRoute host_filter() {
  static constexpr HostFilterType kType{Filter::applies_to, Filter::kTraits,
                                        [](ClusterState& state) -> HostFilter& { return state.derived<Filter>(); }};
  return {FilterRoute::kHostFilter, &kType};
}

}  // namespace

FilterRoute route_of(Plugin plugin) {
  // It has no default, so that a plugin which is left out fails the build.
  switch (plugin) {
    case Plugin::kNodeUnschedulable:
    case Plugin::kTaintToleration:
    case Plugin::kNodeAffinity: return {FilterRoute::kShape};
    case Plugin::kNodeResourcesFit: return {FilterRoute::kResources};
    case Plugin::kNodePorts:
    case Plugin::kPodTopologySpread:
    case Plugin::kInterPodAffinity: return {FilterRoute::kCounts};
    case Plugin::kVolumeRestrictions:
    case Plugin::kNodeVolumeLimits:
    case Plugin::kVolumeBinding:
    case Plugin::kVolumeZone: return host_filter<VolumeFilter>();
    case Plugin::kDynamicResources: return host_filter<DeviceFilter>();
    case Plugin::kNodeDeclaredFeatures: return host_filter<FeatureFilter>();
    case Plugin::kNodeName: return {FilterRoute::kPasses};  // A pod in the queue has no node.
    case Plugin::kSchedulingGates:
    case Plugin::kPrioritySort:
    case Plugin::kDefaultPreemption:
    case Plugin::kBalancedAllocation:
    case Plugin::kImageLocality:
    case Plugin::kDefaultBinder: return {FilterRoute::kNotAFilter};
  }
  return {FilterRoute::kCustom};
}

std::span<const HostFilterType* const> host_filter_types() {
  static const auto types = [] {
    std::vector<const HostFilterType*> found;
    for (const PluginInfo& plugin : built_in_plugins()) {
      const HostFilterType* type = route_of(plugin.id).type;
      if (type != nullptr && std::ranges::count(found, type) == 0) found.push_back(type);
    }
    return found;
  }();
  return types;
}

std::optional<FilterTraits> host_filter_traits(const PodTemplate& pod) {
  std::optional<FilterTraits> common;
  for (const HostFilterType* type : host_filter_types()) {
    if (!type->applies_to(pod)) continue;
    if (!common) common = type->traits;
    common->evictions_only_help &= type->traits.evictions_only_help;
    common->is_node_local &= type->traits.is_node_local;
  }
  return common;
}

bool depends_on_others(const PodTemplate& pod, const Profile& profile) {
  const PodSpec& spec = *pod.spec;
  return std::ranges::any_of(spec.pod_affinity, &AffinityTerm::required) ||
         std::ranges::any_of(spec.spread.empty() ? profile.default_spread : spec.spread, &SpreadConstraint::hard) ||
         !host_filter_traits(pod).value_or(FilterTraits{.is_node_local = true}).is_node_local;
}

}  // namespace berth
