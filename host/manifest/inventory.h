// The objects read so far. A later copy of an object replaces the earlier one, in its place.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "host/manifest/decode/objects.h"
#include "host/manifest/storage_inventory.h"

namespace berth {

template <class T>
class NamedList {
 public:
  using Name = std::pair<Symbol, Owner>;

  void put(const Name& name, T value) {
    const auto [place, is_new] = places_.emplace(name, items_.size());
    if (is_new) items_.emplace_back();
    items_[place->second] = std::move(value);
  }
  void put(Symbol name_space, Symbol name, T value) { put({name_space, {.name = name}}, std::move(value)); }

  T* find(const Name& name) {
    const auto place = places_.find(name);
    return place == places_.end() ? nullptr : &items_[place->second];
  }

  const std::vector<T>& items() const { return items_; }
  std::vector<T> take() && { return std::move(items_); }

 private:
  std::vector<T> items_;
  absl::flat_hash_map<Name, std::size_t> places_;
};

/// It replaces an earlier copy.
void store_device_object(const DeviceObject& object, Devices& devices);

class Inventory {
 public:
  static constexpr std::size_t kMostSlips = 20;

  void add(std::vector<Object> objects);
  void note_slips(std::span<const std::string> found) {
    std::ranges::copy(found.first(std::min(found.size(), kMostSlips - slips.size())), std::back_inserter(slips));
  }
  /// Takes in what the other's pods depend on, such as its classes, claims and Services.
  void adopt_surroundings_of(const Inventory& other);

  std::vector<Pod> pods;
  /// By its place, where each pod that no API server has admitted was written.
  absl::btree_map<std::size_t, Origin> new_pods;
  NamedList<NodePtr> nodes;
  NamedList<Namespace> namespaces;
  NamedList<Service> services;
  NamedList<PriorityClass> priority_classes;
  NamedList<RuntimeClass> runtime_classes;
  NamedList<LimitRange> limit_ranges;
  NamedList<ResourceQuota> quotas;
  NamedList<Workload> workloads;
  NamedList<DisruptionBudget> budgets;
  Gangs gangs;
  StorageInventory storage;
  Devices devices;
  ResourceClaims resource_claims;
  Queues queues;
  std::int32_t server_minor = 0;
  std::vector<std::string> unseen;
  std::vector<std::string> unread_kinds;  ///< Why each optional one could not be read.

  std::vector<std::string> slips;          ///< Misspelt fields, empty files and other likely mistakes.
  std::vector<std::string> skipped_files;  ///< A warning for each folder that has some.

 private:
  struct PodName {
    std::uint32_t hash;
    Symbol name_space;
    std::string_view name;
    std::span<const Pod> among;
  };
  struct PodEntry {
    std::uint32_t hash;
    std::uint32_t place;
  };
  struct ByName {
    using is_transparent = void;
    std::size_t operator()(const auto& key) const { return key.hash; }
    bool operator()(const PodEntry& a, const PodEntry& b) const { return a.place == b.place; }
    bool operator()(const PodEntry& entry, const PodName& key) const {
      return entry.hash == key.hash && key.among[entry.place].name == key.name &&
             key.among[entry.place].pod_template->name_space == key.name_space;
    }
  };

  PodName name_of(const Pod& pod) const;

  void put(PodObject&& object);
  void put(Workload workload);
  void put(std::unique_ptr<Workload> workload) { put(std::move(*workload)); }
  void put(std::unique_ptr<WorkloadGroup> group);
  void put(const NodePtr& node) { nodes.put({}, node->name, node); }
  void put(const Namespace& object) { namespaces.put({}, object.name, object); }
  void put(const Service& object) { services.put(object.name_space, object.name, object); }
  void put(const PriorityClass& object) { priority_classes.put({}, object.name, object); }
  void put(const RuntimeClass& object) { runtime_classes.put({}, object.name, object); }
  void put(const LimitRange& object) { limit_ranges.put(object.name_space, object.name, object); }
  void put(const Gang& gang) { gangs[{gang.name_space, gang.name}] = gang; }
  void put(const std::vector<Gang>& all) {
    for (const Gang& each : all) put(each);
  }
  void put(std::unique_ptr<DisruptionBudget> budget) { budgets.put(budget->name_space, budget->name, *budget); }
  void put(std::unique_ptr<StorageObject> object) { storage.put(std::move(*object)); }
  void put(std::unique_ptr<DeviceObject> object) { store_device_object(*object, devices); }
  void put(std::unique_ptr<QueueObject> object) { queues.put(*object); }
  void put(const ClaimPtr& claim);
  void put(ServerVersion version) { server_minor = version.minor; }
  void put(const UnseenPods& object) { unseen.push_back(object.object); }
  void put(std::unique_ptr<ResourceQuota> quota);
  void put(const Remark& remark) {
    remark.is_about_optional_kind ? unread_kinds.push_back(remark.text) : note_slips({&remark.text, 1});
  }

  absl::flat_hash_set<PodEntry, ByName, ByName> pod_index_;
  std::int64_t names_generated_ = 0;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, Symbol> resource_kinds_;  ///< The first to have each name.
};

}  // namespace berth
