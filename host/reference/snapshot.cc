#include "host/reference/snapshot.h"

#include "host/model/requests.h"

namespace berth::reference {
namespace {

std::string_view name_of(const NodeInfo& node_info) { return node_info.node->name.text(); }

void add_requests(SymbolMap<std::int64_t>& sums, const ResourceList& requests, int pods) {
  for (const auto& [name, quantity] : requests) {
    sums[name] = std::min(sums[name] + pods * quantity.amount(name), 2 * kMaxAmount);
  }
}

}  // namespace

void NodeInfo::count(const Pod& pod, int pods, const Storage& storage) {
  add_requests(requested, total_requests(pod.spec(), RequestUse::kHeld), pods);
  add_requests(requested_nonzero, total_requests(pod.spec(), RequestUse::kHeldNonZero), pods);
  ports.add(pod.spec().host_ports, pods);
  volumes.add(PodVolumes(pod, storage), pods);
}

void NodeInfo::add(Resident resident, const Storage& storage) {
  residents.push_back(resident);
  count(*resident.pod, 1, storage);
}

void NodeInfo::remove(const Pod& pod, const Storage& storage) {
  residents.erase(std::ranges::find(residents, &pod, &Resident::pod));
  count(pod, -1, storage);
}

Snapshot::Snapshot(const Cluster& from) : cluster(&from), bindings(*from.storage), claims(from) {
  for (const NodePtr& node : from.nodes) node_infos.push_back({node});
  std::ranges::sort(node_infos, {}, name_of);
  for (const Namespace& each : from.namespaces) namespaces.set(each.name, each.labels);
  for (const DisruptionBudget& each : from.budgets) disruptions_allowed.push_back(each.disruptions_allowed);
  for (const Pod& pod : from.pods) {
    if (NodeInfo* node_info = pod.holds_node() ? find(pod.node) : nullptr) node_info->add({&pod}, *from.storage);
    if (pod.is_pending() && !pod.nominated.empty() && find(pod.nominated) != nullptr) nominees.push_back(&pod);
  }
}

NodeInfos Snapshot::all_node_infos() const {
  NodeInfos all;
  for (const NodeInfo& node_info : node_infos) all.push_back(&node_info);
  return all;
}

std::vector<GangMember> Snapshot::members_of(const Gang& gang) const {
  std::vector<GangMember> members;
  for (const NodeInfo& node_info : node_infos) {
    for (const Resident& each : node_info.residents) {
      if (gang_key(*each.pod) == GangKey(gang.name_space, gang.name) && !each.pod->terminating)
        members.push_back({each.pod, node_info.node.get(), each.is_new});
    }
  }
  return members;
}

NodeInfo* Snapshot::find(Symbol node) {
  const auto node_info = std::ranges::lower_bound(node_infos, node.text(), {}, name_of);
  return node_info != node_infos.end() && node_info->node->name == node ? &*node_info : nullptr;
}

}  // namespace berth::reference
