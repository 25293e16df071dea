#include "host/live/object_store.h"

#include "host/base/find_in.h"
#include "host/live/resources.h"
#include "host/manifest/inventory.h"

namespace berth::live {

ObjectStore::ObjectStore() {
  for (const kube::Resource* resource : resources::watched(true)) objects_[resource];
}

const StoredObject* ObjectStore::find(const kube::Resource& resource, const ObjectKey& key) const {
  return find_in(of(resource), key);
}

template <class T, class Visit>
void ObjectStore::for_each(const Visit& visit) const {
  for (const kube::Resource* resource : resources::kAlwaysWatched) {
    const Objects& objects = of(*resource);
    if (objects.empty() || !std::holds_alternative<T>(objects.begin()->second.object)) continue;
    for (const auto& [key, stored] : objects) visit(std::get<T>(stored.object));
  }
}

std::shared_ptr<const Storage> ObjectStore::storage() const {
  StorageInventory inventory;
  for_each<std::unique_ptr<StorageObject>>([&](const auto& each) { inventory.put(*each); });
  return std::move(inventory).finish();
}

std::shared_ptr<const Devices> ObjectStore::devices() const {
  auto all = std::make_shared<Devices>(Devices{.is_live = true});
  for_each<std::unique_ptr<DeviceObject>>([&](const auto& each) { store_device_object(*each, *all); });
  if (!unread_devices.empty()) all->gap = "berth cannot read " + *unread_devices.begin();
  return all;
}

ClaimPtr ObjectStore::claim(const ClaimKey& key) const {
  const StoredObject* stored = find(resources::kResourceClaims, {key.first, key.second});
  if (stored == nullptr) return nullptr;
  const auto& shown = std::get<ClaimPtr>(stored->object);
  const Promise* promise = find_in(promises, key);
  if (shown->allocation || promise == nullptr) return shown;
  auto promised = std::make_shared<ResourceClaim>(*shown);
  promised->allocation = promise->allocation;
  return promised;
}

std::vector<DisruptionBudget> ObjectStore::budgets() const {
  std::vector<DisruptionBudget> all;
  for_each<std::unique_ptr<DisruptionBudget>>([&](const auto& each) { all.push_back(*each); });
  return all;
}

Gangs ObjectStore::gangs() const {
  Gangs all;
  const auto add = [&](const Gang& each) { all[{each.name_space, each.name}] = each; };
  for_each<Gang>(add);
  for_each<std::vector<Gang>>([&](const std::vector<Gang>& groups) { std::ranges::for_each(groups, add); });
  for_each<PodObject>([&](const PodObject& member) { count_succeeded_member(member.pod, all); });
  return all;
}

void ObjectStore::note_for_queues(const Object& object, bool is_present) {
  has_stale_queues_ |= std::holds_alternative<std::unique_ptr<QueueObject>>(object);
  if (const auto* workload = std::get_if<std::unique_ptr<Workload>>(&object)) {
    queues_.owners.erase({(*workload)->name_space, (*workload)->id});
    if (is_present) queues_.put(**workload);
  }
}

const Queues& ObjectStore::queues(const QueueOptions& options) {
  if (!std::exchange(has_stale_queues_, false)) return queues_;
  queues_ = {.settings = options.settings,
             .owners = std::move(queues_.owners),
             .are_enforced = true,
             .backfill = options.backfill};
  for (const kube::Resource* resource : resources::kForQueues) {
    for (const auto& [key, stored] : of(*resource)) {
      if (const auto* each = std::get_if<std::unique_ptr<QueueObject>>(&stored.object)) queues_.put(**each);
    }
  }
  return queues_;
}

Cluster ObjectStore::cluster_without_pods() const {
  Cluster cluster{.budgets = budgets(), .gangs = gangs(), .storage = storage(), .devices = devices()};
  for_each<ClaimPtr>([&](const ClaimPtr& each) { cluster.resource_claims[each->key] = claim(each->key); });
  for_each<NodePtr>([&](const NodePtr& each) { cluster.nodes.push_back(each); });
  for_each<Namespace>([&](const Namespace& each) { cluster.namespaces.push_back(each); });
  for_each<Service>([&](const Service& each) { cluster.services.push_back(each); });
  for_each<std::unique_ptr<Workload>>([&](const auto& each) {
    cluster.controllers.push_back({each->name_space, each->id, each->selector});
  });
  return cluster;
}

}  // namespace berth::live
