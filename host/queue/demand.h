// What a workload asks of its queue, and the flavors that could give it.
#pragma once

#include "host/model/decision.h"
#include "host/queue/quota_tree.h"

namespace berth::queue {

struct FlavorOption {
  const ResourceFlavor* flavor;
  Usage usage;
};

/// One resource group, for the pods that have one spec.
struct FlavorChoice {
  std::int32_t pod_set;
  std::vector<FlavorOption> options;  ///< The flavors that suit the pods, in the queue's order.
};

/// Workloads with the same pods share one, and so fail together.
struct Demand {
  std::vector<std::int32_t> pod_sets;  ///< By pod. Empty if there is only one set.
  std::vector<FlavorChoice> choices;
  FailurePtr refusal;
  mutable bool is_hopeless = false;  ///< It would not fit even if every other workload ended.

  std::int32_t set_of(std::size_t pod) const { return pod_sets.empty() ? 0 : pod_sets[pod]; }
  std::span<const FlavorChoice> choices_of(std::int32_t pod_set) const {
    return {std::ranges::lower_bound(choices, pod_set, {}, &FlavorChoice::pod_set),
            std::ranges::upper_bound(choices, pod_set, {}, &FlavorChoice::pod_set)};
  }
};

/// An option for each of a demand's choices.
struct Assignment {
  absl::InlinedVector<const FlavorOption*, 2> options;
  Usage usage;
  std::int32_t borrowing_height = 0;
  bool needs_victims = false;  ///< For its quota. It may need some for its nodes all the same.

  /// For the next choice.
  void add(const FlavorOption& option) {
    options.push_back(&option);
    for (const QuotaAmount& each : option.usage) add_to(usage, each);
  }
};

using Flavors = absl::InlinedVector<const ResourceFlavor*, 2>;

inline bool changes_pods(const ResourceFlavor* flavor) {
  return !flavor->node_labels.empty() || !flavor->tolerations.empty();
}

/// What a running workload has already.
struct Granted {
  std::span<const Symbol> flavors;  ///< They leave their groups no other.
  bool has_quota = false;           ///< For these pods too, so what cannot be counted does not matter.
};

Demand demand_of(std::span<const Pod* const> pods, MemberId queue, const QuotaTree& tree, const Granted& granted = {});
Flavors flavors_of_set(std::int32_t pod_set, const Demand& demand, const Assignment& assignment);

/// Those in which a pod runs: the ones that `recorded` names, as Pod::flavors does, or else the first that its node,
/// which may be null, has the labels for.
Flavors flavors_on_node(const PodSpec& spec, const Node* node, Symbol recorded, MemberId queue, const QuotaTree& tree);
Usage usage_of(const PodSpec& spec, const Flavors& flavors, MemberId queue, const QuotaTree& tree);
/// As Pod::flavors has them.
Symbol join_names(const Flavors& flavors);
Symbol join_names(std::span<const Symbol> flavors);

}  // namespace berth::queue
