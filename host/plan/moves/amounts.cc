#include "host/plan/moves/amounts.h"

#include <set>

#include "host/model/requests.h"

namespace berth::plan {

AmountTable::AmountTable(const Cluster& cluster) {
  std::set<Symbol> offered{names::kPods};
  for (const NodePtr& node : cluster.nodes) {
    for (const auto& [name, quantity] : node->allocatable) offered.insert(name);
  }
  resources_.assign(offered.begin(), offered.end());

  Amounts supply(1, resources_.size());
  Amounts demand = none();
  for (const NodePtr& node : cluster.nodes) supply += allocatable(*node);
  for (const Pod& pod : cluster.pods) {
    if (pod.is_active()) demand += requests(pod);
  }
  const Amounts share_used = demand / supply;
  prices_ = share_used * share_used / supply;
}

const Amounts& AmountTable::requests(const Pod& pod) {
  const auto [entry, is_new] = requests_.try_emplace(pod.pod_template->spec, resources_.size());
  if (is_new) {
    const ResourceList requests = total_requests(pod.spec(), RequestUse::kHeld);
    std::ranges::transform(resources_, std::begin(entry->second), [&](Symbol name) {
      return name == names::kPods ? 1 : static_cast<double>(requests.get(name).amount(name));
    });
  }
  return entry->second;
}

Amounts AmountTable::allocatable(const Node& node) const {
  Amounts amounts = none();
  std::ranges::transform(resources_, std::begin(amounts),
                         [&](Symbol name) { return static_cast<double>(node.allocatable.get(name).amount(name)); });
  return amounts;
}

Amounts AmountTable::free(const Node& node, const ClusterState& state) {
  Amounts amounts = allocatable(node);
  state.pods().for_each_on(state.nodes().find_slot(node.name),
                           [&](PodId /*id*/, const BoundPod& each) { amounts -= requests(*each.pod); });
  return amounts;
}

bool admits(const Node& node, const Pod& pod) {
  const PodSpec& spec = pod.spec();
  return (!node.unschedulable || is_tolerated(kCordonTaint, spec.tolerations)) &&
         tolerates_hard_taints(node.taints, spec.tolerations) && spec.selects(node);
}

}  // namespace berth::plan
