// One profile of a KubeSchedulerConfiguration, with its plugin lists merged.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <string_view>
#include <vector>

#include "host/model/plugins.h"
#include "host/model/pod.h"
#include "host/model/rules.h"
#include "kernels/rules/tables.h"

namespace berth {

struct WeightedResource {
  Symbol name;
  std::int32_t weight = 1;
};

class Profile {
 public:
  /// kube-scheduler's default profile.
  Profile();
  /// The filters that a kubelet applies to a pod which it is given directly.
  static const Profile& of_kubelet();

  /// The plugins that run at an extension point, in order.
  const std::vector<Plugin>& at(Point point) const { return plugins_[static_cast<std::size_t>(point)]; }
  bool runs(Plugin plugin, Point point) const {
    return (running_[static_cast<std::size_t>(point)] >> static_cast<int>(plugin) & 1U) != 0;
  }
  /// Those that the rules lack do not run, and nor does a score of weight 0.
  void set_plugins(Point point, std::vector<Plugin> plugins);

  Rules rules() const { return rules_; }
  void set_rules(Rules rules);

  /// 0 if the plugin does not score.
  std::int32_t weight(Plugin plugin) const {
    return runs(plugin, Point::kScore) ? weights_[static_cast<std::size_t>(plugin)] : 0;
  }
  void set_weight(Plugin plugin, std::int32_t weight);

  /// DynamicResources' PostFilter stops the others if its PreFilter has not run.
  bool preempts() const {
    return runs(Plugin::kDefaultPreemption, Point::kPostFilter) &&
           (runs(Plugin::kDynamicResources, Point::kPreFilter) || !runs(Plugin::kDynamicResources, Point::kPostFilter));
  }

  /// Whether NodeResourcesFit's filter passes over the resource.
  bool ignores(Symbol resource) const;

  Symbol scheduler_name = names::kDefaultScheduler;

  Strategy strategy = Strategy::kLeastAllocated;
  std::vector<WeightedResource> scored_resources{{names::kCpu}, {names::kMemory}};
  std::vector<CurvePoint> curve;
  std::vector<Symbol> ignored_resources;
  std::vector<Symbol> ignored_resource_groups;
  std::vector<WeightedResource> balanced_resources{{names::kCpu}, {names::kMemory}};

  NodeAffinity added_affinity;

  bool uses_system_spread = true;
  std::vector<SpreadConstraint> default_spread{{.topology_key = names::kHostname, .max_skew = 3},
                                               {.topology_key = names::kZone, .max_skew = 5}};

  std::int32_t hard_affinity_weight = 1;
  bool ignores_existing_preferences = false;
  std::chrono::seconds bind_timeout{600};  ///< For volumes, in `berth run`.

  std::map<Plugin, plugin::Instance> custom;

 private:
  void choose_plugins(Point point);

  Rules rules_;
  std::array<std::vector<Plugin>, kPointCount> configured_;
  std::array<std::vector<Plugin>, kPointCount> plugins_;
  std::array<std::uint64_t, kPointCount> running_{};
  std::array<std::int32_t, kMostPlugins> weights_{};
};

}  // namespace berth
