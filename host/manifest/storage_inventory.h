#pragma once

#include "host/manifest/decode/objects.h"

namespace berth {

/// The storage objects read so far. A later copy of one replaces the earlier.
class StorageInventory {
 public:
  void put(StorageObject object);

  /// Also gives new claims the default class.
  std::shared_ptr<Storage> finish() &&;

 private:
  void store(VolumeClaim claim);
  void store(PersistentVolume volume);
  void store(StorageClass storage_class) { storage_.classes[storage_class.name] = std::move(storage_class); }
  void store(CsiNodeObject node);
  void store(CsiDriverObject driver);
  void store(CapacityObject object) { capacities_[{object.name_space, object.name}] = std::move(object.capacity); }
  void store(AttachmentObject attachment) { attachments_[attachment.name] = attachment; }

  Storage storage_;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, std::optional<StorageCapacity>> capacities_;
  absl::flat_hash_map<Symbol, AttachmentObject> attachments_;
};

}  // namespace berth
