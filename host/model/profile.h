// A KubeSchedulerConfiguration with its defaults applied and its plugin lists merged.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "host/base/endpoint.h"
#include "host/model/pod.h"
#include "include/berth/plugin.h"
#include "kernels/rules/tables.h"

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
};
inline constexpr std::size_t kMostPlugins = 64;

inline bool is_custom(Plugin plugin) { return plugin > Plugin::kDefaultBinder; }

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

/// Adds to the plugins that profiles may enable. Call it before any other thread starts.
void register_plugin(const plugin::Definition& definition);
const std::deque<PluginInfo>& all_plugins();
inline const PluginInfo& info(Plugin plugin) { return all_plugins()[static_cast<std::size_t>(plugin)]; }

struct WeightedResource {
  Symbol name;
  std::int32_t weight = 1;
};

class Profile {
 public:
  /// kube-scheduler's default profile.
  Profile();

  /// The plugins that run at an extension point, in order.
  const std::vector<Plugin>& at(Point point) const { return plugins_[static_cast<std::size_t>(point)]; }
  bool runs(Plugin plugin, Point point) const {
    return (running_[static_cast<std::size_t>(point)] >> static_cast<int>(plugin) & 1U) != 0;
  }
  void set_plugins(Point point, std::vector<Plugin> plugins);

  /// 0 if the plugin does not score.
  std::int32_t weight(Plugin plugin) const {
    return runs(plugin, Point::kScore) ? weights_[static_cast<std::size_t>(plugin)] : 0;
  }
  void set_weight(Plugin plugin, std::int32_t weight) { weights_[static_cast<std::size_t>(plugin)] = weight; }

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

  std::map<Plugin, plugin::Instance> custom;

 private:
  std::array<std::vector<Plugin>, kPointCount> plugins_;
  std::array<std::uint64_t, kPointCount> running_{};
  std::array<std::int32_t, kMostPlugins> weights_{};
};

struct Extender {
  Endpoint server;
  std::string filter_verb;
  std::string prioritize_verb;
  std::string preempt_verb;
  std::string bind_verb;
  std::int32_t weight = 0;
  bool node_cache_capable = false;
  bool ignorable = false;
  std::chrono::milliseconds timeout{5000};

  std::vector<Symbol> managed_resources;

  bool manages(const PodSpec& spec) const;
  bool judges_nodes() const { return !filter_verb.empty() || !prioritize_verb.empty(); }
};

struct LeaseTerms {
  std::string name_space;
  std::string name;
  std::chrono::milliseconds duration{15'000};
  std::chrono::milliseconds renew_deadline{10'000};
  std::chrono::milliseconds retry_period{2'000};
};

/// What only a running scheduler reads.
struct LiveSettings {
  std::string kubeconfig;
  bool elects_leader = true;
  LeaseTerms lease;
  std::chrono::seconds first_backoff{1};
  std::chrono::seconds longest_backoff{10};
  std::optional<Extender> binder;  ///< The extender that binds the pods that it manages.
};

class ExtenderCalls;

struct SchedulerConfig {
  std::vector<Profile> profiles{1};
  std::vector<Extender> extenders;  ///< In the order in which they are called.
  /// If null, a pod that an extender would judge is not modelled.
  std::shared_ptr<ExtenderCalls> extender_calls;
  LiveSettings live;

  bool extends(const PodSpec& spec) const {
    return std::ranges::any_of(extenders, [&](const Extender& each) { return each.manages(spec); });
  }
  bool has_custom_plugins() const {
    return std::ranges::any_of(profiles, [](const Profile& each) { return !each.custom.empty(); });
  }
  std::optional<std::size_t> find_profile(Symbol scheduler_name) const;
  /// Offline, a pod whose scheduler has no profile gets the first.
  std::size_t profile_index(const PodSpec& spec) const { return find_profile(spec.scheduler_name).value_or(0); }
  const Profile& profile_of(const PodSpec& spec) const { return profiles[profile_index(spec)]; }
};

}  // namespace berth
