#include "host/reference/volumes.h"

#include "host/base/find_in.h"

namespace berth::reference {
namespace {

/// Looks through every volume and capacity, each time.
class PlainOffer final : public StorageOffer {
 public:
  PlainOffer(const Snapshot& snapshot, const Node& node) : snapshot_(snapshot), node_(node) {}

  const PersistentVolume* smallest(const VolumeClaim& claim,
                                   std::span<const VolumeClaimBinding> already_chosen) const override {
    const PersistentVolume* best = nullptr;
    for (const auto& [name, volume] : snapshot_.cluster->storage->volumes) {
      if ((best == nullptr || SmallerVolume{}(&volume, best)) && suits(volume, claim, already_chosen) &&
          snapshot_.bindings.is_free(volume) && (!volume.affinity || satisfies(node_, *volume.affinity))) {
        best = &volume;
      }
    }
    return best;
  }

  bool allows(const StorageClass& storage_class) const override {
    return storage_class.topologies.empty() || satisfies(node_, storage_class.topologies);
  }

  std::optional<Quantity> largest_new_volume(const StorageClass& storage_class) const override {
    std::optional<Quantity> largest;
    for (const StorageCapacity& each : snapshot_.cluster->storage->capacities) {
      if (each.storage_class == storage_class.name && each.topology.matches(node_.labels)) {
        largest = std::max(largest, std::optional(each.largest_volume));
      }
    }
    return largest;
  }

 private:
  const Snapshot& snapshot_;
  const Node& node_;
};

}  // namespace

Volumes::Volumes(const Snapshot& snapshot, const Pod& pod)
    : snapshot_(snapshot), storage_(*snapshot.cluster->storage), own_(pod, storage_) {
  if (own_.exclusive.empty()) return;
  for (const NodeInfo& node_info : snapshot.node_infos) {
    for (const Resident& other : node_info.residents) shift(*other.pod, 1);
  }
}

void Volumes::shift(const Pod& other, int pods) {
  exclusive_uses_ += pods * own_.exclusive_claims_shared_with(PodVolumes(other, storage_));
}

std::optional<Reason> Volumes::bind(const NodeInfo& node_info, std::vector<VolumeClaimBinding>& chosen) const {
  return bind_claims(own_.delayed, *node_info.node, PlainOffer(snapshot_, *node_info.node), storage_,
                     snapshot_.bindings, chosen);
}

Objections Volumes::filter(Plugin plugin, const NodeInfo& node_info) const {
  if (plugin == Plugin::kVolumeRestrictions) {
    if (node_info.volumes.has_conflicting_disk(own_)) return {{Reason::kDiskConflict}};
    return unless(exclusive_uses_ == 0, Reason::kClaimInUse);
  }
  if (plugin == Plugin::kNodeVolumeLimits) {
    return unless(!node_info.volumes.would_exceed(find_in(storage_.nodes, node_info.node->name), own_),
                  Reason::kTooManyVolumes);
  }
  if (plugin == Plugin::kVolumeZone) return unless(is_in_zones(*node_info.node, own_), Reason::kVolumeZone);
  std::vector<VolumeClaimBinding> chosen;
  return binding_objections(own_, *node_info.node, bind(node_info, chosen));
}

}  // namespace berth::reference
