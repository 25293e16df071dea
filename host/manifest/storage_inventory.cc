#include "host/manifest/storage_inventory.h"

#include "host/base/find_in.h"
#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

/// The newest, and then the first by name.
Symbol default_class(const Storage& storage) {
  const StorageClass* best = nullptr;
  for (const auto& [name, each] : storage.classes) {
    if (each.is_default &&
        (best == nullptr || (each.created != best->created ? each.created > best->created : name < best->name))) {
      best = &each;
    }
  }
  return best != nullptr ? best->name : Symbol();
}

}  // namespace

void StorageInventory::put(StorageObject object) {
  std::visit([this](auto& each) { store(std::move(each)); }, object);
}

/// Applying a manifest again leaves a claim that exists with the volume that it has.
void StorageInventory::store(VolumeClaim claim) {
  VolumeClaim& stored = storage_.claims[{claim.name_space, claim.name}];
  if (stored.uid.empty() || !claim.uid.empty()) stored = std::move(claim);
}

/// And a volume with its claim.
void StorageInventory::store(PersistentVolume volume) {
  const auto [entry, is_first] = storage_.volumes.try_emplace(volume.name);
  if (is_first || entry->second.is_new || !volume.is_new) entry->second = std::move(volume);
}

void StorageInventory::store(CsiNodeObject node) {
  storage_.nodes[node.name] = {std::move(node.limits)};
  storage_.drivers_without_topology.insert(node.drivers_without_topology.begin(), node.drivers_without_topology.end());
}

void StorageInventory::store(CsiDriverObject driver) {
  storage_.drivers_with_capacity.erase(driver.name);
  if (driver.reports_capacity) storage_.drivers_with_capacity.insert(driver.name);
}

std::shared_ptr<Storage> StorageInventory::finish() && {
  const Symbol usual = storage_.default_class = default_class(storage_);
  for (auto& [name, claim] : storage_.claims) {
    if (claim.uid.empty() && !claim.names_class) claim.spec.storage_class = usual;
  }
  for (auto& [name, capacity] : capacities_) {
    if (capacity) storage_.capacities.push_back(std::move(*capacity));
  }
  for (const auto& [name, each] : attachments_) {
    const PersistentVolume* volume = find_in(storage_.volumes, each.volume);
    const auto node = storage_.nodes.find(each.node);
    if (volume == nullptr || !volume->is_csi || node == storage_.nodes.end()) continue;
    const Attachment attachment{each.driver, volume->attachment->handle};
    if (std::ranges::count(node->second.attached, attachment) == 0) node->second.attached.push_back(attachment);
  }
  return std::make_shared<Storage>(std::move(storage_));
}

}  // namespace berth
