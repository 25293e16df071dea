#include "host/live/object_store.h"

#include "host/base/find_in.h"
#include "host/live/resources.h"
#include "host/manifest/storage_inventory.h"

namespace berth::live {

ObjectStore::ObjectStore() {
  for (const kube::Resource* resource : resources::kWatched) objects_[resource];
}

const StoredObject* ObjectStore::find(const kube::Resource& resource, const ObjectKey& key) const {
  return find_in(of(resource), key);
}

template <class T, class Visit>
void ObjectStore::for_each(const Visit& visit) const {
  for (const kube::Resource* resource : resources::kWatched) {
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

Cluster ObjectStore::cluster_without_pods() const {
  Cluster cluster{.budgets = budgets(), .gangs = gangs(), .storage = storage()};
  for_each<NodePtr>([&](const NodePtr& each) { cluster.nodes.push_back(each); });
  for_each<Namespace>([&](const Namespace& each) { cluster.namespaces.push_back(each); });
  for_each<Service>([&](const Service& each) { cluster.services.push_back(each); });
  for_each<std::unique_ptr<Workload>>([&](const auto& each) {
    cluster.controllers.push_back({each->name_space, each->id, each->selector});
  });
  return cluster;
}

}  // namespace berth::live
