// VolumeRestrictions, NodeVolumeLimits, VolumeZone, and VolumeBinding for claims that are bound.
#pragma once

#include <absl/container/inlined_vector.h>

#include "host/model/profile.h"

namespace berth {

Symbol claim_name(const Pod& pod, const Volume& volume);

/// A pod's volumes, looked up.
struct PodVolumes {
  template <class T>
  using Few = absl::InlinedVector<T, 2>;

  PodVolumes(const Pod& pod, const Storage& storage);

  std::int32_t exclusive_claims_shared_with(const PodVolumes& other) const {
    std::int32_t shared = 0;
    for (const VolumeClaim* claim : exclusive) shared += std::ranges::count(other.exclusive, claim) > 0 ? 1 : 0;
    return shared;
  }

  Few<const VolumeClaim*> claims;      ///< For each volume of the spec. Null if it has none, or that is missing.
  Few<const PersistentVolume*> bound;  ///< Up to the first that is missing.
  bool lacks_bound_volume = false;
  Few<const PersistentVolume*> zoned;
  Few<const VolumeClaim*> delayed;    ///< Waiting for this pod. Smallest first.
  Few<const VolumeClaim*> exclusive;  ///< ReadWriteOncePod.
  Few<Attachment> attachments;
  Few<const Volume*> disks;

 private:
  void add_claim(const Volume& volume, const VolumeClaim& claim, const Storage& storage);
};

/// Why the plugin's PreFilter rejects the pod. Empty if it does not.
std::string volume_problem(Plugin plugin, const Pod& pod, const PodVolumes& volumes, const Storage& storage);

/// What the volume's zone and region labels ask of a node. Every rule must hold.
std::vector<NodeRule> zone_rules(const PersistentVolume& volume);

bool satisfies(const Node& node, const NodeRule& rule);
/// VolumeZone.
bool is_in_zones(const Node& node, const PodVolumes& volumes);

/// The volumes of the pods on one node.
class NodeVolumes {
 public:
  /// `pods` is 1 or -1.
  void add(const PodVolumes& volumes, int pods);

  bool has_conflicting_disk(const PodVolumes& wanted) const;
  /// `limits` is null for a node with no CSINode.
  bool would_exceed(const CsiNode* limits, const PodVolumes& wanted) const;
  bool has_places(const CsiNode* limits, Symbol driver, std::int64_t places) const;

 private:
  bool uses(const Attachment& attachment) const;

  absl::InlinedVector<std::pair<Attachment, std::int32_t>, 2> users_;
  std::vector<const Volume*> disks_;
};

}  // namespace berth
