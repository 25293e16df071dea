// VolumeBinding for claims that wait for their first consumer.
#pragma once

#include "host/base/find_in.h"
#include "host/model/decision.h"
#include "host/rules/pod_volumes.h"

namespace berth {

struct VolumeClaimBinding {
  const VolumeClaim* claim;
  const PersistentVolume* volume;  ///< Null if one is to be provisioned.
  Symbol node;
  Quantity room;  ///< What a provisioner has for it there. 0 if that is not known.
};

/// The volumes and nodes that claims have been promised, by the input or by placements.
class VolumeClaimBindings {
 public:
  explicit VolumeClaimBindings(const Storage& storage);

  void add(const VolumeClaimBinding& binding);
  void remove(const VolumeClaimBinding& binding);

  const VolumeClaimBinding* of(const VolumeClaim& claim) const { return find_in(made_, &claim); }
  /// The volume whose claimRef names the claim, or null.
  const PersistentVolume* reserved_for(const VolumeClaim& claim) const;
  /// Empty if there is none.
  Symbol selected_node(const VolumeClaim& claim) const;
  bool is_free(const PersistentVolume& volume) const {
    return volume.available && !volume.claim && !taken_.contains(&volume);
  }

 private:
  absl::flat_hash_map<const VolumeClaim*, const PersistentVolume*> reserved_;
  absl::flat_hash_map<const VolumeClaim*, VolumeClaimBinding> made_;
  absl::flat_hash_set<const PersistentVolume*> taken_;
};

/// Whether a free volume would do for the claim, wherever the two are.
bool suits(const PersistentVolume& volume, const VolumeClaim& claim,
           std::span<const VolumeClaimBinding> already_chosen);

/// By size and then by name.
struct SmallerVolume {
  bool operator()(const PersistentVolume* a, const PersistentVolume* b) const {
    return a->spec.size != b->spec.size ? a->spec.size < b->spec.size : a->name < b->name;
  }
};

/// The storage within reach of one node.
class StorageOffer {
 public:
  /// The smallest free volume that suits the claim, or null.
  virtual const PersistentVolume* smallest(const VolumeClaim& claim,
                                           std::span<const VolumeClaimBinding> already_chosen) const = 0;
  virtual bool allows(const StorageClass& storage_class) const = 0;
  /// According to CSIStorageCapacity objects. Nothing if none covers the node.
  virtual std::optional<Quantity> largest_new_volume(const StorageClass& storage_class) const = 0;

 protected:
  ~StorageOffer() = default;
};

/// Finds storage on the node for each claim, and leaves in `chosen` the bindings that would be new.
std::optional<Reason> bind_claims(std::span<const VolumeClaim* const> delayed, const Node& node,
                                  const StorageOffer& offer, const Storage& storage,
                                  const VolumeClaimBindings& bindings, std::vector<VolumeClaimBinding>& chosen);

/// VolumeBinding's score for what bind_claims() has chosen on a node: the more that is left over, the higher.
std::int64_t score_storage_capacity(std::span<const VolumeClaimBinding> chosen);

/// VolumeBinding gives the first reason about bound claims, and what bind_claims() said of the rest.
Objections binding_objections(const PodVolumes& volumes, const Node& node, std::optional<Reason> of_unbound);

}  // namespace berth
