#include "host/reference/world.h"

#include "host/model/requests.h"

namespace berth::reference {
namespace {

std::string_view name_of(const Host& host) { return host.node->name.text(); }

void add_requests(SymbolMap<std::int64_t>& sums, const ResourceList& requests) {
  for (const auto& [name, quantity] : requests)
    sums[name] = std::min(sums[name] + quantity.amount(name), 2 * kMaxAmount);
}

}  // namespace

World::World(const Cluster& cluster) : services(cluster.services), controllers(cluster.controllers) {
  for (const NodePtr& node : cluster.nodes) hosts.push_back({node});
  std::ranges::sort(hosts, {}, name_of);
  for (const Namespace& each : cluster.namespaces) namespaces.set(each.name, each.labels);
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node()) add(pod, pod.node);
  }
}

void World::add(const Pod& pod, Symbol node) {
  const auto host = std::ranges::lower_bound(hosts, node.text(), {}, name_of);
  if (host == hosts.end() || host->node->name != node) return;
  host->residents.push_back({pod.from, pod.terminating});
  add_requests(host->requested, total_requests(pod.spec(), RequestUse::kHeld));
  add_requests(host->requested_nonzero, total_requests(pod.spec(), RequestUse::kHeldNonZero));
}

}  // namespace berth::reference
