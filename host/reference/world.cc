#include "host/reference/world.h"

#include "host/model/requests.h"

namespace berth::reference {
namespace {

std::string_view name_of(const Host& host) { return host.node->name.text(); }

void add_requests(SymbolMap<std::int64_t>& sums, const ResourceList& requests, int pods) {
  for (const auto& [name, quantity] : requests) {
    sums[name] = std::min(sums[name] + pods * quantity.amount(name), 2 * kMaxAmount);
  }
}

}  // namespace

void Host::count(const Pod& pod, int pods, const Storage& storage) {
  add_requests(requested, total_requests(pod.spec(), RequestUse::kHeld), pods);
  add_requests(requested_nonzero, total_requests(pod.spec(), RequestUse::kHeldNonZero), pods);
  ports.add(pod.spec().host_ports, pods);
  volumes.add(PodVolumes(pod, storage), pods);
}

void Host::add(Resident resident, const Storage& storage) {
  residents.push_back(resident);
  count(*resident.pod, 1, storage);
}

void Host::remove(const Pod& pod, const Storage& storage) {
  residents.erase(std::ranges::find(residents, &pod, &Resident::pod));
  count(pod, -1, storage);
}

World::World(const Cluster& from) : cluster(&from), bindings(*from.storage) {
  for (const NodePtr& node : from.nodes) hosts.push_back({node});
  std::ranges::sort(hosts, {}, name_of);
  for (const Namespace& each : from.namespaces) namespaces.set(each.name, each.labels);
  for (const DisruptionBudget& each : from.budgets) disruptions_allowed.push_back(each.disruptions_allowed);
  for (const Pod& pod : from.pods) {
    if (Host* host = pod.holds_node() ? find(pod.node) : nullptr) host->add({&pod}, *from.storage);
    if (pod.is_pending() && !pod.nominated.empty() && find(pod.nominated) != nullptr) nominees.push_back(&pod);
  }
}

Hosts World::all_hosts() const {
  Hosts all;
  for (const Host& host : hosts) all.push_back(&host);
  return all;
}

Host* World::find(Symbol node) {
  const auto host = std::ranges::lower_bound(hosts, node.text(), {}, name_of);
  return host != hosts.end() && host->node->name == node ? &*host : nullptr;
}

}  // namespace berth::reference
