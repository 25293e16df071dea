#include "host/rules/claim_binding.h"

#include "host/base/find_in.h"

namespace berth {
namespace {

/// All that is asked of a volume whose claimRef names the claim.
bool can_serve(const PersistentVolume& volume, const VolumeClaim& claim) {
  const StorageSpec& offered = volume.spec;
  const StorageSpec& wanted = claim.spec;
  return !volume.terminating && offered.storage_class == wanted.storage_class && offered.size >= wanted.size &&
         offered.is_block == wanted.is_block && offered.attributes_class == wanted.attributes_class;
}

bool is_within_reach(const PersistentVolume& volume, const Node& node) {
  return !volume.affinity || satisfies(node, *volume.affinity);
}

std::optional<Reason> provision(const VolumeClaim& claim, const StorageOffer& offer, const Storage& storage) {
  const StorageClass& storage_class = storage.classes.at(claim.spec.storage_class);
  const Symbol provisioner = storage_class.provisioner;
  if (!storage_class.provisions() || !offer.allows(storage_class)) {
    return Reason::kNoVolumeToBind;
  }
  const bool is_limited = claim.spec.size && storage.drivers_with_capacity.contains(provisioner);
  if (is_limited && offer.largest_new_volume(storage_class) < claim.spec.size) return Reason::kNoFreeStorage;
  return std::nullopt;
}

}  // namespace

VolumeClaimBindings::VolumeClaimBindings(const Storage& storage) {
  for (const auto& [name, volume] : storage.volumes) {
    const VolumeClaim* claim =
        volume.claim ? find_in(storage.claims, {volume.claim->name_space, volume.claim->name}) : nullptr;
    if (claim == nullptr || !claim->volume.empty() || !can_serve(volume, *claim)) continue;
    if (!volume.claim->uid.empty() && volume.claim->uid != claim->uid) continue;
    const PersistentVolume*& first = reserved_[claim];
    if (first == nullptr || volume.name < first->name) first = &volume;
  }
}

void VolumeClaimBindings::add(const VolumeClaimBinding& binding) {
  made_.emplace(binding.claim, binding);
  if (binding.volume != nullptr) taken_.insert(binding.volume);
}

void VolumeClaimBindings::remove(const VolumeClaimBinding& binding) {
  made_.erase(binding.claim);
  taken_.erase(binding.volume);
}

const PersistentVolume* VolumeClaimBindings::reserved_for(const VolumeClaim& claim) const {
  const auto* reserved = find_in(reserved_, &claim);
  return reserved != nullptr ? *reserved : nullptr;
}

Symbol VolumeClaimBindings::selected_node(const VolumeClaim& claim) const {
  const VolumeClaimBinding* made = of(claim);
  return made != nullptr && made->volume == nullptr ? made->node : claim.selected_node;
}

bool suits(const PersistentVolume& volume, const VolumeClaim& claim,
           std::span<const VolumeClaimBinding> already_chosen) {
  return can_serve(volume, claim) && (claim.spec.access_modes & ~volume.spec.access_modes) == 0 &&
         (!claim.selector || claim.selector->matches(volume.labels)) &&
         std::ranges::find(already_chosen, &volume, &VolumeClaimBinding::volume) == already_chosen.end();
}

std::optional<Reason> bind_claims(std::span<const VolumeClaim* const> delayed, const Node& node,
                                  const StorageOffer& offer, const Storage& storage,
                                  const VolumeClaimBindings& bindings, std::vector<VolumeClaimBinding>& chosen) {
  chosen.clear();
  absl::InlinedVector<const VolumeClaim*, 4> to_provision;
  for (const VolumeClaim* claim : delayed) {
    const Symbol selected = bindings.selected_node(*claim);
    if (selected.empty()) continue;
    if (selected != node.name) return Reason::kNoVolumeToBind;
    to_provision.push_back(claim);
  }
  for (const VolumeClaim* claim : delayed) {
    if (!bindings.selected_node(*claim).empty()) continue;
    // An earlier pod's choice will have been bound by the time that this one starts.
    if (const VolumeClaimBinding* made = bindings.of(*claim)) {
      if (!is_within_reach(*made->volume, node)) return Reason::kVolumeAffinity;
      continue;
    }
    const PersistentVolume* reserved = bindings.reserved_for(*claim);
    const PersistentVolume* volume = reserved != nullptr ? reserved : offer.smallest(*claim, chosen);
    if (volume != nullptr && (reserved == nullptr || is_within_reach(*reserved, node))) {
      chosen.push_back({claim, volume, node.name});
    } else {
      to_provision.push_back(claim);
    }
  }
  for (const VolumeClaim* claim : to_provision) {
    if (const std::optional<Reason> reason = provision(*claim, offer, storage)) return reason;
    if (!bindings.selected_node(*claim).empty()) continue;
    const StorageClass& storage_class = storage.classes.at(claim->spec.storage_class);
    const bool is_limited = claim->spec.size && storage.drivers_with_capacity.contains(storage_class.provisioner);
    chosen.push_back({claim, nullptr, node.name,
                      is_limited ? offer.largest_new_volume(storage_class).value_or(Quantity()) : Quantity()});
  }
  return std::nullopt;
}

std::int64_t score_storage_capacity(std::span<const VolumeClaimBinding> chosen) {
  constexpr std::int64_t kTop = 100;
  const bool has_volumes = std::ranges::any_of(chosen, [](const auto& each) { return each.volume != nullptr; });
  SymbolMap<std::pair<Quantity, Quantity>> by_class;
  for (const VolumeClaimBinding& each : chosen) {
    if (has_volumes ? each.volume == nullptr : each.room == Quantity()) continue;
    auto& [requested, capacity] = by_class[each.claim->spec.storage_class];
    requested = requested + each.claim->spec.size.value_or(Quantity());
    capacity = each.volume != nullptr ? capacity + each.volume->spec.size.value_or(Quantity()) : each.room;
  }
  std::int64_t sum = 0;
  for (const auto& [name, amounts] : by_class) {
    const auto& [requested, capacity] = amounts;
    if (requested < capacity)
      sum += kTop - static_cast<std::int64_t>(requested.thousandths() * kTop / capacity.thousandths());
  }
  const auto classes = static_cast<std::int64_t>(by_class.size());
  return classes > 0 ? (2 * sum + classes) / (2 * classes) : 0;
}

Objections binding_objections(const PodVolumes& volumes, const Node& node, std::optional<Reason> of_unbound) {
  const auto is_reachable = [&](const PersistentVolume* each) { return is_within_reach(*each, node); };
  Objections found = std::ranges::all_of(volumes.bound, is_reachable)
                         ? unless(!volumes.lacks_bound_volume, Reason::kVolumeMissing)
                         : Objections{{Reason::kVolumeAffinity}};
  // A claim that an earlier pod has bound counts among the bound ones.
  if (of_unbound && (found.empty() || of_unbound != Reason::kVolumeAffinity)) found.push_back({*of_unbound});
  return found;
}

}  // namespace berth
