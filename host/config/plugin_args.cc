#include "host/config/plugin_args.h"

#include <fmt/format.h>

#include "host/config/plugin_lists.h"
#include "host/manifest/decode/decode_rules.h"

namespace berth {
namespace {

void decode_weighted_resources(const Field& field, std::int32_t most_weight, std::vector<WeightedResource>& resources) {
  if (field.size() == 0) return;
  resources = field.list([&](const Field& item) {
    item.allow_only({"name", "weight"});
    return WeightedResource{item["name"].required_symbol(), std::max(item["weight"].int32(0, most_weight), 1)};
  });
}

std::vector<CurvePoint> decode_curve(const Field& shape) {
  constexpr std::int32_t kTopScore = 10;
  if (shape.size() == 0) shape.fail("must have at least one point");
  std::int32_t least = 0;
  return shape.list([&](const Field& item) {
    item.allow_only({"utilization", "score"});
    const CurvePoint point{item["utilization"].int32(least, 100),
                           item["score"].int32(0, kTopScore) * static_cast<std::int32_t>(kMaxNodeScore / kTopScore)};
    least = point.utilization + 1;
    return point;
  });
}

void decode_fit(const Field& args, Profile& profile) {
  using enum Strategy;
  args.allow_only({"apiVersion", "kind", "scoringStrategy", "ignoredResources", "ignoredResourceGroups"});
  profile.ignored_resources = args["ignoredResources"].symbols();
  profile.ignored_resource_groups = args["ignoredResourceGroups"].list([](const Field& group) {
    if (group.text().find('/') != std::string_view::npos) group.fail("must not contain a slash");
    return group.required_symbol();
  });
  const Field strategy = args["scoringStrategy"];
  if (!strategy) return;
  strategy.allow_only({"type", "resources", "requestedToCapacityRatio"});
  profile.strategy = strategy["type"].one_of<Strategy>({{"LeastAllocated", kLeastAllocated},
                                                        {"MostAllocated", kMostAllocated},
                                                        {"RequestedToCapacityRatio", kRequestedToCapacityRatio}});
  decode_weighted_resources(strategy["resources"], 100, profile.scored_resources);
  const Field ratio = strategy["requestedToCapacityRatio"];
  ratio.allow_only({"shape"});
  if (ratio || profile.strategy == kRequestedToCapacityRatio) profile.curve = decode_curve(ratio["shape"]);
}

void decode_balance(const Field& args, Profile& profile) {
  args.allow_only({"apiVersion", "kind", "resources"});
  decode_weighted_resources(args["resources"], 1, profile.balanced_resources);
  for (const WeightedResource& resource : profile.balanced_resources) {
    if (std::ranges::count(profile.balanced_resources, resource.name, &WeightedResource::name) > 1) {
      args["resources"].fail(fmt::format("{} is listed twice", resource.name.text()));
    }
  }
}

void check_term_keys(const Field& term) {
  term.allow_only({"matchExpressions", "matchFields"});
  term.for_each_member([](std::string_view /*key*/, const Field& requirements) {
    requirements.for_each([](const Field& item) { item.allow_only({"key", "operator", "values"}); });
  });
}

void check_affinity_keys(const Field& affinity) {
  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";
  affinity.allow_only({kRequired, kPreferred});
  const Field required = affinity[kRequired];
  required.allow_only({"nodeSelectorTerms"});
  required["nodeSelectorTerms"].for_each(check_term_keys);
  affinity[kPreferred].for_each([](const Field& item) {
    item.allow_only({"weight", "preference"});
    check_term_keys(item["preference"]);
  });
}

void decode_added_affinity(const Field& args, Profile& profile) {
  args.allow_only({"apiVersion", "kind", "addedAffinity"});
  const Field field = args["addedAffinity"];
  check_affinity_keys(field);
  const NodeAffinity& added = profile.added_affinity = decode_node_affinity(field, RulesOf::kProfile);
  if ((added.required && std::ranges::any_of(*added.required, &NodeSelectorTerm::malformed)) ||
      std::ranges::any_of(added.preferred, [](const PreferredNodeTerm& each) { return each.term.malformed; })) {
    field.fail("has a value that is no label value, or a Gt or Lt bound that is no integer");
  }
}

void decode_default_spread(const Field& args, Profile& profile) {
  args.allow_only({"apiVersion", "kind", "defaultingType", "defaultConstraints"});
  const Field constraints = args["defaultConstraints"];
  profile.uses_system_spread = args["defaultingType"].one_of<bool>({{"", true}, {"System", true}, {"List", false}});
  if (profile.uses_system_spread) {
    if (constraints.size() > 0) constraints.fail("needs defaultingType: List");
    return;
  }
  constraints.for_each([](const Field& item) {
    item.allow_only({"maxSkew", "topologyKey", "whenUnsatisfiable", "labelSelector", "minDomains", "nodeAffinityPolicy",
                     "nodeTaintsPolicy", "matchLabelKeys"});
    if (item["labelSelector"]) item["labelSelector"].fail("must be absent: it is deduced for each pod");
  });
  profile.default_spread = decode_spread_constraints(constraints, RulesOf::kProfile);
}

void decode_pod_affinity_args(const Field& args, Profile& profile) {
  args.allow_only({"apiVersion", "kind", "hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods"});
  profile.hard_affinity_weight = args["hardPodAffinityWeight"].int32_or(1, 0, 100);
  profile.ignores_existing_preferences = args["ignorePreferredTermsOfExistingPods"].flag();
}

void check_preemption(const Field& args) {
  args.allow_only({"apiVersion", "kind", "minCandidateNodesPercentage", "minCandidateNodesAbsolute"});
  const std::int32_t percentage = args["minCandidateNodesPercentage"].int32_or(10, 0, 100);
  if (args["minCandidateNodesAbsolute"].int32_or(100, 0) == 0 && percentage == 0) {
    args.fail("minCandidateNodesPercentage and minCandidateNodesAbsolute must not both be 0");
  }
}

class FieldArguments final : public plugin::Arguments {
 public:
  explicit FieldArguments(const Field& args) : args_(args) {}

  std::optional<std::string> text(std::string_view key) const override {
    return args_[key] ? std::optional(std::string(args_[key].text())) : std::nullopt;
  }
  std::optional<std::int64_t> integer(std::string_view key) const override {
    return args_[key] ? std::optional(args_[key].integer(INT64_MIN, INT64_MAX)) : std::nullopt;
  }
  std::optional<bool> flag(std::string_view key) const override {
    return args_[key] ? std::optional(args_[key].flag()) : std::nullopt;
  }
  std::vector<std::string> texts(std::string_view key) const override {
    return args_[key].list([](const Field& item) { return std::string(item.text()); });
  }
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const override { args_[key].fail(problem); }

 private:
  const Field& args_;
};

/// Unless the profile has it already, or does not enable it.
void start_custom_plugin(const PluginInfo& plugin, const Field& args, Profile& profile) {
  const bool is_enabled = profile.runs(plugin.id, Point::kFilter) || profile.runs(plugin.id, Point::kScore);
  if (is_custom(plugin.id) && is_enabled && !profile.custom.contains(plugin.id))
    profile.custom[plugin.id] = plugin.make(FieldArguments(args));
}

void decode_args(Plugin plugin, const Field& args, Profile& profile) {
  switch (plugin) {
    case Plugin::kNodeResourcesFit: return decode_fit(args, profile);
    case Plugin::kBalancedAllocation: return decode_balance(args, profile);
    case Plugin::kNodeAffinity: return decode_added_affinity(args, profile);
    case Plugin::kPodTopologySpread: return decode_default_spread(args, profile);
    case Plugin::kInterPodAffinity: return decode_pod_affinity_args(args, profile);
    case Plugin::kDefaultPreemption: return check_preemption(args);
    case Plugin::kVolumeBinding:
      // A year is as good as for ever, and cannot overflow a clock.
      if (const Field timeout = args["bindTimeoutSeconds"])
        profile.bind_timeout =
            std::min<std::chrono::seconds>(std::chrono::seconds(timeout.integer(0, INT64_MAX)), std::chrono::years(1));
      return args.allow_only({"apiVersion", "kind", "bindTimeoutSeconds"});
    case Plugin::kDynamicResources: return args.allow_only({"apiVersion", "kind", "filterTimeout"});
    default: return start_custom_plugin(info(plugin), args, profile);
  }
}

}  // namespace

void decode_plugin_args(const Field& plugin_config, Profile& profile) {
  std::vector<std::string_view> seen;
  plugin_config.for_each([&](const Field& item) {
    item.allow_only({"name", "args"});
    const std::string_view name = item["name"].required_text();
    if (std::ranges::find(seen, name) != seen.end()) item["name"].fail(fmt::format("{} is configured twice", name));
    seen.push_back(name);
    // kube-scheduler too passes over the arguments of a plugin that it does not have.
    if (const PluginInfo* plugin = find_plugin(name)) decode_args(plugin->id, item["args"], profile);
  });
  for (const PluginInfo& plugin : all_plugins()) start_custom_plugin(plugin, plugin_config.absent("args"), profile);
}

}  // namespace berth
