// VolumeBinding for claims that wait for their first consumer.
#pragma once

#include "host/model/decision.h"
#include "host/model/find_in.h"
#include "host/model/pod_volumes.h"

namespace berth {

struct Binding {
  const Claim* claim;
  const PersistentVolume* volume;  ///< Null if one is to be provisioned.
  Symbol node;
};

/// The volumes and nodes that claims have been promised, by the input or by placements.
class Bindings {
 public:
  explicit Bindings(const Storage& storage);

  void add(const Binding& binding);
  void remove(const Binding& binding);

  const Binding* of(const Claim& claim) const { return find_in(made_, &claim); }
  /// The volume whose claimRef names the claim, or null.
  const PersistentVolume* reserved_for(const Claim& claim) const;
  /// Empty if there is none.
  Symbol selected_node(const Claim& claim) const;
  bool is_free(const PersistentVolume& volume) const {
    return volume.available && !volume.claim && !taken_.contains(&volume);
  }

 private:
  absl::flat_hash_map<const Claim*, const PersistentVolume*> reserved_;
  absl::flat_hash_map<const Claim*, Binding> made_;
  absl::flat_hash_set<const PersistentVolume*> taken_;
};

/// Whether a free volume would do for the claim, wherever the two are.
bool suits(const PersistentVolume& volume, const Claim& claim, std::span<const Binding> already_chosen);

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
  virtual const PersistentVolume* smallest(const Claim& claim, std::span<const Binding> already_chosen) const = 0;
  virtual bool allows(const StorageClass& storage_class) const = 0;
  /// According to CSIStorageCapacity objects. Nothing if none covers the node.
  virtual std::optional<Quantity> largest_new_volume(const StorageClass& storage_class) const = 0;

 protected:
  ~StorageOffer() = default;
};

inline bool is_about_bound_claims(Reason reason) {
  return reason == Reason::kVolumeAffinity || reason == Reason::kVolumeMissing;
}

/// VolumeBinding gives the first reason about bound claims, and one about the rest.
inline void add_binding_objection(Objections& found, Reason reason) {
  if (found.empty() || !is_about_bound_claims(reason)) found.push_back({reason});
}

/// Finds storage on the node for each claim, and leaves in `chosen` the bindings that would be new.
std::optional<Reason> bind_claims(std::span<const Claim* const> delayed, const Node& node, const StorageOffer& offer,
                                  const Storage& storage, const Bindings& bindings, std::vector<Binding>& chosen);

}  // namespace berth
