#include "host/plan/node_loads.h"

#include "host/base/find_in.h"
#include "host/model/requests.h"

namespace berth::plan {

std::vector<NodeLoad> measure_loads(const Cluster& cluster, const PlayResult& played) {
  std::vector<NodeLoad> loads;
  absl::flat_hash_map<Symbol, std::size_t> places;
  for (const NodePtr& node : cluster.nodes) {
    places[node->name] = loads.size();
    loads.push_back({node});
  }
  const absl::flat_hash_set<const Pod*> gone = played.gone_pods();

  const auto add = [&](const Pod& pod, Symbol node) {
    const std::size_t* place = find_in(places, node);
    if (place == nullptr || gone.contains(&pod)) return;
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
  played.for_each_decision([&](const Decision& each) { add(*each.pod, each.node); });
  return loads;
}

}  // namespace berth::plan
