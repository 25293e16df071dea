#include "host/queue/demand.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/encode/ids.h"
#include "host/model/requests.h"

namespace berth::queue {
namespace {

struct PodSet {
  const PodSpec* spec;
  std::int64_t pods;
};

std::vector<PodSet> find_pod_sets(std::span<const Pod* const> pods, std::vector<std::int32_t>& set_by_pod) {
  const PodSpec& first = pods.front()->spec();
  if (std::ranges::all_of(pods, [&](const Pod* each) { return &each->spec() == &first; }))
    return {{&first, std::ssize(pods)}};
  const auto hash = [](const PodSpec* spec) { return absl::Hash<PodSpec>{}(*spec); };
  const auto equals = [](const PodSpec* a, const PodSpec* b) { return *a == *b; };
  absl::flat_hash_map<const PodSpec*, std::int32_t, decltype(hash), decltype(equals)> ids;
  std::vector<PodSet> sets;
  for (const Pod* pod : pods) {
    const auto [entry, is_new] = ids.try_emplace(&pod->spec(), next_id(sets));
    if (is_new) sets.push_back({&pod->spec(), 0});
    ++sets[set_by_pod.emplace_back(entry->second)].pods;
  }
  return sets;
}

ResourceList counted_requests(const PodSpec& spec, const QueueSettings& settings) {
  ResourceList requests = total_requests(spec, RequestUse::kFilter);
  for (const std::string& prefix : settings.excluded_prefixes) {
    for (const auto& [name, quantity] : ResourceList(requests)) {
      if (name.text().starts_with(prefix)) requests.erase(name);
    }
  }
  requests[names::kPods] = Quantity::from_units(1);
  return requests;
}

bool is_asked_for(const ResourceGroup& group, const ResourceList& requests) {
  return std::ranges::any_of(group.resources, [&](Symbol name) { return requests.contains(name); });
}

/// Only the labels that the flavor has are compared. The nodes will answer for the others.
bool suits(const ResourceFlavor& flavor, const PodSpec& spec) {
  const Labels& labels = flavor.node_labels;
  const auto is_borne = [&](const Taint& taint) {
    return !taint.is_hard() || is_tolerated(taint, spec.tolerations) || is_tolerated(taint, flavor.tolerations);
  };
  const auto agrees = [&](const Labels::Entry& each) {
    return !labels.contains(each.first) || labels.get(each.first) == each.second;
  };
  const auto may_match = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(
        term.on_labels, [&](const Requirement& each) { return !labels.contains(each.key) || each.matches(labels); });
  };
  return std::ranges::all_of(flavor.node_taints, is_borne) && std::ranges::all_of(spec.node_selector, agrees) &&
         (!spec.node_affinity.required || std::ranges::any_of(*spec.node_affinity.required, may_match));
}

void add_usage(const ResourceList& requests, std::int64_t pods, Symbol flavor, MemberId queue, const QuotaTree& tree,
               Usage& usage) {
  for (const auto& [resource, quantity] : requests) {
    if (const QuotaId quota = tree.find_quota(queue, flavor, resource); quota != kNone)
      add_to(usage, {quota, Amount{quantity.amount(resource)} * pods});
  }
}

FailurePtr find_uncovered(const ResourceList& requests, const ClusterQueue& queue) {
  for (const auto& [name, quantity] : requests) {
    const auto covers = [resource = name](const ResourceGroup& each) {
      return std::ranges::count(each.resources, resource) > 0;
    };
    if (name != names::kPods && quantity > Quantity() && std::ranges::none_of(queue.groups, covers))
      return make_failure(Outcome::kQuotaExceeded,
                          fmt::format("ClusterQueue {} has no quota for {}", queue.name.text(), name.text()));
  }
  return nullptr;
}

/// Gives why the pods cannot be admitted, if they cannot.
FailurePtr add_choices(const PodSet& set, std::int32_t number, MemberId queue, const QuotaTree& tree,
                       const Granted& granted, Demand& demand) {
  const ClusterQueue& spec = tree.spec(queue);
  const QueueSettings& settings = tree.objects().settings;
  const ResourceList requests = counted_requests(*set.spec, settings);
  if (!granted.has_quota) {
    if (!set.spec->claims.empty()) return not_modelled("the pod has resource claims, for which no quota is counted");
    if (FailurePtr uncovered = settings.ignores_undeclared ? nullptr : find_uncovered(requests, spec)) return uncovered;
  }
  const auto is_kept = [&](Symbol name) { return std::ranges::count(granted.flavors, name) > 0; };
  for (const ResourceGroup& group : spec.groups) {
    if (!is_asked_for(group, requests)) continue;
    const bool keeps_some = std::ranges::any_of(group.flavors, is_kept);
    FlavorChoice& choice = demand.choices.emplace_back(FlavorChoice{number});
    for (const Symbol name : group.flavors) {
      const ResourceFlavor* flavor = find_in(tree.objects().flavors, name);
      if (flavor != nullptr && (!keeps_some || is_kept(name)) && suits(*flavor, *set.spec))
        add_usage(requests, set.pods, name, queue, tree, choice.options.emplace_back(FlavorOption{flavor}).usage);
    }
    if (choice.options.empty())
      return make_failure(Outcome::kQuotaExceeded,
                          fmt::format("no flavor of {} in ClusterQueue {} suits the pod's selectors and tolerations",
                                      group.resources.front().text(), spec.name.text()));
  }
  return nullptr;
}

}  // namespace

Demand demand_of(std::span<const Pod* const> pods, MemberId queue, const QuotaTree& tree, const Granted& granted) {
  Demand demand;
  if (tree.member(queue).name.empty()) return demand;
  const std::vector<PodSet> sets = find_pod_sets(pods, demand.pod_sets);
  for (std::int32_t number = 0; number < next_id(sets) && !demand.refusal; ++number)
    demand.refusal = add_choices(sets[number], number, queue, tree, granted, demand);
  return demand;
}

Flavors flavors_of_set(std::int32_t pod_set, const Demand& demand, const Assignment& assignment) {
  Flavors flavors;
  for (const FlavorChoice& each : demand.choices_of(pod_set))
    flavors.push_back(assignment.options[&each - demand.choices.data()]->flavor);
  return flavors;
}

Flavors flavors_on_node(const PodSpec& spec, const Node* node, Symbol recorded, MemberId queue, const QuotaTree& tree) {
  const std::vector<std::string> named = absl::StrSplit(std::string(recorded.text()), ',', absl::SkipEmpty());
  const ResourceList requests = counted_requests(spec, tree.objects().settings);
  const auto likelihood = [&](const ResourceFlavor* flavor) {
    return std::tuple(std::ranges::count(named, flavor->name.text()) > 0,
                      node != nullptr && has_all(node->labels, flavor->node_labels), suits(*flavor, spec));
  };
  Flavors flavors;
  for (const ResourceGroup& group : tree.spec(queue).groups) {
    if (!is_asked_for(group, requests)) continue;
    const ResourceFlavor* likeliest = nullptr;
    for (const Symbol name : group.flavors) {
      const ResourceFlavor* flavor = find_in(tree.objects().flavors, name);
      if (flavor != nullptr && (likeliest == nullptr || likelihood(flavor) > likelihood(likeliest))) likeliest = flavor;
    }
    if (likeliest != nullptr) flavors.push_back(likeliest);
  }
  return flavors;
}

Usage usage_of(const PodSpec& spec, const Flavors& flavors, MemberId queue, const QuotaTree& tree) {
  const ResourceList requests = counted_requests(spec, tree.objects().settings);
  Usage usage;
  for (const ResourceFlavor* flavor : flavors) add_usage(requests, 1, flavor->name, queue, tree, usage);
  return usage;
}

Symbol join_names(const Flavors& flavors) {
  absl::InlinedVector<Symbol, 2> names(flavors.size());
  std::ranges::transform(flavors, names.begin(), &ResourceFlavor::name);
  return join_names(names);
}

Symbol join_names(std::span<const Symbol> flavors) {
  if (flavors.size() == 1) return flavors.front();
  std::string names;
  for (const Symbol each : flavors) names.append(names.empty() ? "" : ",").append(each.text());
  return Symbol(names);
}

}  // namespace berth::queue
