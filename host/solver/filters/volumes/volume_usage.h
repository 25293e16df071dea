#pragma once

#include "host/encode/journal.h"
#include "host/rules/claim_binding.h"
#include "kernels/rules/portable.h"

namespace berth {

/// Which volumes are in use on which nodes, and what claims have been promised.
class VolumeUsage {
 public:
  explicit VolumeUsage(const Storage& storage) : storage_(&storage), bindings_(storage) {
    users_.reserve(storage.claims.size());
  }

  /// `pods` is 1 or -1.
  void add(const PodVolumes& volumes, NodeId node, int pods);
  void bind(const VolumeClaimBinding& binding);
  void unbind(const VolumeClaimBinding& binding);

  const Storage& storage() const { return *storage_; }
  const VolumeClaimBindings& bindings() const { return bindings_; }
  const NodeVolumes& on(NodeId node) const { return node < std::ssize(nodes_) ? nodes_[node] : unused_; }

  // Each gives a node once for each pod there that uses the thing.
  std::span<const NodeId> users(const Attachment& attachment) const { return users_of(attachment); }
  std::span<const NodeId> users(const Volume& disk) const { return users_of(key_of(disk)); }
  std::span<const NodeId> users(const VolumeClaim& exclusive) const { return users_of(key_of(exclusive)); }

  /// The volumes that were taken or freed, in order.
  const Journal<const PersistentVolume*>& trades() const { return trades_; }

 private:
  static Attachment key_of(const Volume& disk) { return {.handle = disk.id}; }
  static Attachment key_of(const VolumeClaim& claim) { return {.claim = &claim}; }
  std::span<const NodeId> users_of(const Attachment& key) const;

  void note_trade(const PersistentVolume* volume);

  const Storage* storage_;
  VolumeClaimBindings bindings_;
  std::vector<NodeVolumes> nodes_;
  NodeVolumes unused_;
  absl::flat_hash_map<Attachment, absl::InlinedVector<NodeId, 2>> users_;
  Journal<const PersistentVolume*> trades_;
};

}  // namespace berth
