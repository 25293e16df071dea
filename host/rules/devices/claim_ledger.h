#pragma once

#include "host/model/cluster.h"
#include "host/rules/devices/catalog.h"

namespace berth {

/// A claim's next state. Null deletes it.
struct ClaimChange {
  ClaimKey key;
  ClaimPtr claim;
};

/// The claims as they stand, and the devices that they hold. Copies share their catalog.
class ClaimLedger {
 public:
  explicit ClaimLedger(const Cluster& cluster);

  DeviceCatalog& catalog() const { return *catalog_; }
  const Devices& devices() const { return catalog_->devices(); }
  const ResourceClaims& claims() const { return claims_; }
  /// Null if there is none.
  ClaimPtr find(const ClaimKey& key) const;
  /// The number of claims that hold the device. More than one is a fault.
  std::int32_t holders(DeviceRow row) const { return holders_[(*catalog_)[row].identity]; }

  /// Gives the claim as it was.
  ClaimPtr apply(const ClaimChange& change);

  /// What the claim controller does once the pod has gone: it deletes the pod's own claims, and frees a shared one
  /// that no other pod reserves.
  std::vector<ClaimChange> release(const Pod& pod) const;

  /// Calls `visit(identity)` for each listed device that the claim, which may be null, keeps from others.
  template <class Visit>
  void for_each_held(const ResourceClaim* claim, const Visit& visit) const {
    if (claim == nullptr || !claim->allocation) return;
    for (const Allocation::Result& each : claim->allocation->results) {
      const DeviceRow* identity = each.is_admin ? nullptr : catalog_->identity_of(each.id);
      if (identity != nullptr) visit(*identity);
    }
  }

 private:
  std::shared_ptr<DeviceCatalog> catalog_;
  ResourceClaims claims_;
  std::vector<std::int32_t> holders_;
};

/// Nothing if the pod's status says that the entry needs no claim.
std::optional<ClaimKey> claim_key(const Pod& pod, const PodClaim& entry);
/// Whether no claim exists for the entry until berth makes one.
inline bool is_made_by_berth(const ClaimKey& key) { return key.second.find('/') != std::string::npos; }

/// A pod that was written by hand has no uid, and goes by its name.
inline bool is_pod(const ClaimUser& user, const Pod& pod) {
  return user.name == pod.name && (user.uid == pod.uid || user.uid == 0 || pod.uid == 0);
}

/// The claim with no allocation and no users.
ClaimChange deallocated(const ResourceClaim& claim);

}  // namespace berth
