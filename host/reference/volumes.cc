#include "host/reference/volumes.h"

#include "host/model/find_in.h"

namespace berth::reference {
namespace {

/// Looks through every volume and capacity, each time.
class PlainOffer final : public StorageOffer {
 public:
  PlainOffer(const World& world, const Node& node) : world_(world), node_(node) {}

  const PersistentVolume* smallest(const Claim& claim, std::span<const Binding> already_chosen) const override {
    const PersistentVolume* best = nullptr;
    for (const auto& [name, volume] : world_.cluster->storage->volumes) {
      if ((best == nullptr || SmallerVolume{}(&volume, best)) && suits(volume, claim, already_chosen) &&
          world_.bindings.is_free(volume) && (!volume.affinity || satisfies(node_, *volume.affinity))) {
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
    for (const StorageCapacity& each : world_.cluster->storage->capacities) {
      if (each.storage_class == storage_class.name && each.topology.matches(node_.labels)) {
        largest = std::max(largest, std::optional(each.largest_volume));
      }
    }
    return largest;
  }

 private:
  const World& world_;
  const Node& node_;
};

}  // namespace

Volumes::Volumes(const World& world, const Pod& pod)
    : world_(world), storage_(*world.cluster->storage), own_(pod, storage_) {
  if (own_.exclusive.empty()) return;
  for (const Host& host : world.hosts) {
    for (const Resident& other : host.residents) shift(*other.pod, 1);
  }
}

void Volumes::shift(const Pod& other, int pods) {
  exclusive_uses_ += pods * own_.exclusive_claims_shared_with(PodVolumes(other, storage_));
}

std::optional<Reason> Volumes::bind(const Host& host, std::vector<Binding>& chosen) const {
  return bind_claims(own_.delayed, *host.node, PlainOffer(world_, *host.node), storage_, world_.bindings, chosen);
}

Objections Volumes::filter(Plugin plugin, const Host& host) const {
  const auto is_met = [&](const NodeRule& rule) { return satisfies(*host.node, rule); };
  if (plugin == Plugin::kVolumeRestrictions) {
    if (host.volumes.has_conflicting_disk(own_)) return {{Reason::kDiskConflict}};
    return unless(exclusive_uses_ == 0, Reason::kClaimInUse);
  }
  if (plugin == Plugin::kNodeVolumeLimits) {
    return unless(!host.volumes.would_exceed(find_in(storage_.nodes, host.node->name), own_), Reason::kTooManyVolumes);
  }
  if (plugin == Plugin::kVolumeZone) {
    const auto is_in_zone = [&](const PersistentVolume* each) {
      return std::ranges::all_of(zone_rules(*each), is_met);
    };
    return unless(std::ranges::all_of(own_.zoned, is_in_zone), Reason::kVolumeZone);
  }
  const auto is_reachable = [&](const PersistentVolume* each) { return !each->affinity || is_met(*each->affinity); };
  Objections found = unless(std::ranges::all_of(own_.bound, is_reachable), Reason::kVolumeAffinity);
  if (own_.lacks_bound_volume) add_binding_objection(found, Reason::kVolumeMissing);
  std::vector<Binding> chosen;
  if (const std::optional<Reason> reason = bind(host, chosen)) add_binding_objection(found, *reason);
  return found;
}

}  // namespace berth::reference
