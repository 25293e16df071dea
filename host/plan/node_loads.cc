#include "host/plan/node_loads.h"

#include "host/base/find_in.h"
#include "host/model/requests.h"

namespace berth::plan {

std::vector<NodeLoad> measure_loads(const Cluster& cluster, std::span<const Decision> decisions) {
  std::vector<NodeLoad> loads;
  absl::flat_hash_map<Symbol, std::size_t> places;
  for (const NodePtr& node : cluster.nodes) {
    places[node->name] = loads.size();
    loads.push_back({node});
  }
  absl::flat_hash_set<const Pod*> victims;
  for (const Decision& decision : decisions) victims.insert(decision.victims.begin(), decision.victims.end());

  const auto add = [&](const Pod& pod, Symbol node) {
    const std::size_t* place = find_in(places, node);
    if (place == nullptr || victims.contains(&pod)) return;
    NodeLoad& load = loads[*place];
    load.is_empty &= pod.belongs_to_node();
    ++load.requested[names::kPods];
    for (const auto& [name, quantity] : total_requests(pod.spec(), RequestUse::kHeld)) {
      load.requested[name] = std::min(load.requested[name] + quantity.amount(name), kMaxAmount);
    }
  };
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node()) add(pod, pod.node);
  }
  for (const Decision& decision : decisions) add(*decision.pod, decision.node);
  return loads;
}

}  // namespace berth::plan
