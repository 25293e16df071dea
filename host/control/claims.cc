#include "host/control/claims.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "host/rules/claim_binding.h"

namespace berth::control {
namespace {

bool binds_at_once(const VolumeClaim& claim, const Storage& storage) {
  const StorageClass* storage_class = find_in(storage.classes, claim.spec.storage_class);
  return !claim.terminating && !claim.lost && (storage_class == nullptr || !storage_class->waits_for_consumer);
}

void provision(VolumeClaim& claim, const Storage& storage) {
  const StorageClass* storage_class = find_in(storage.classes, claim.spec.storage_class);
  if (storage_class == nullptr || !storage_class->provisions() || claim.selector || !claim.volume.empty()) return;
  const Symbol driver = csi_driver_of(storage_class->provisioner);
  const bool is_shared = (claim.spec.access_modes & (kReadWriteMany | kReadOnlyMany)) != 0;
  claim.volume = Symbol(fmt::format("pvc-{}-{}", claim.name_space.text(), claim.name.text()));
  claim.bind_completed = true;
  claim.provisioned = std::make_shared<const PersistentVolume>(PersistentVolume{
      .name = claim.volume,
      .spec = claim.spec,
      .affinity = storage_class->topologies.empty() ? std::nullopt : std::optional(storage_class->topologies),
      .attachment = Attachment{driver, claim.volume},
      .has_unknown_zone = !is_shared && !storage.drivers_without_topology.contains(driver)});
}

using FreeVolumes = std::set<PersistentVolume*, SmallerVolume>;

/// One that names the claim, or that the claim names, or else the smallest.
PersistentVolume* take_volume(const VolumeClaim& claim, const PersistentVolume* reserved, Storage& storage,
                              FreeVolumes& free) {
  const Symbol named = !claim.volume.empty() && !claim.provisioned ? claim.volume
                       : reserved != nullptr                       ? reserved->name
                                                                   : Symbol();
  if (named.empty()) {
    PersistentVolume just_too_small{.spec = {.size = claim.spec.size}};
    const auto found = std::find_if(free.lower_bound(&just_too_small), free.end(),
                                    [&](const PersistentVolume* each) { return suits(*each, claim, {}); });
    return found != free.end() ? free.extract(found).value() : nullptr;
  }
  const auto found = storage.volumes.find(named);
  if (found == storage.volumes.end() || !suits(found->second, claim, {})) return nullptr;
  const auto& promised = found->second.claim;
  const bool is_open = free.erase(&found->second) > 0 ||
                       (promised && promised->name_space == claim.name_space && promised->name == claim.name &&
                        (promised->uid.empty() || promised->uid == claim.uid));
  return is_open ? &found->second : nullptr;
}

}  // namespace

void add_claims(Pod& pod, const Storage& storage, const Pod* forerunner) {
  std::vector<VolumeClaim> made;
  const auto* inherited = forerunner != nullptr ? forerunner->pod_template->new_claims.get() : nullptr;
  for (const Volume& volume : pod.spec().volumes) {
    if (!volume.claim_template) continue;
    const Symbol name = claim_name(pod, volume);
    const bool is_ephemeral = volume.kind == Volume::Kind::kEphemeral;
    if ((!is_ephemeral || forerunner == nullptr) && storage.claims.contains({pod.pod_template->name_space, name}))
      continue;
    if (!is_ephemeral && inherited != nullptr && std::ranges::count(*inherited, name, &VolumeClaim::name) > 0) {
      made.push_back(*std::ranges::find(*inherited, name, &VolumeClaim::name));
      continue;
    }
    VolumeClaim& claim = made.emplace_back(*volume.claim_template);
    claim.name_space = pod.pod_template->name_space;
    claim.name = name;
    if (is_ephemeral) claim.owner_pod = Symbol(pod.name);
    if (!claim.names_class) claim.spec.storage_class = storage.default_class;
    if (binds_at_once(claim, storage)) provision(claim, storage);
  }
  if (made.empty()) return;
  pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) {
    own.new_claims = std::make_shared<const std::vector<VolumeClaim>>(std::move(made));
  });
}

void store_claims(Pod& pod, Storage& storage) {
  if (!pod.pod_template->new_claims) return;
  for (const VolumeClaim& claim : *pod.pod_template->new_claims) {
    storage.claims[{claim.name_space, claim.name}] = claim;
  }
  pod.pod_template = changed_template(*pod.pod_template, [](PodTemplate& own) { own.new_claims.reset(); });
}

void bind_immediate_claims(Storage& storage) {
  std::map<std::pair<Symbol, Symbol>, VolumeClaim*> unbound;
  for (auto& [name, claim] : storage.claims) {
    const bool names_volume = !claim.volume.empty() && !claim.is_bound();
    if (names_volume || ((claim.volume.empty() || claim.provisioned) && binds_at_once(claim, storage)))
      unbound.emplace(name, &claim);
  }
  if (unbound.empty()) return;
  const VolumeClaimBindings bindings(storage);
  absl::flat_hash_map<Symbol, FreeVolumes> free_by_class;
  for (auto& [name, volume] : storage.volumes) {
    if (bindings.is_free(volume)) free_by_class[volume.spec.storage_class].insert(&volume);
  }
  for (const auto& [name, claim] : unbound) {
    if (PersistentVolume* volume =
            take_volume(*claim, bindings.reserved_for(*claim), storage, free_by_class[claim->spec.storage_class])) {
      volume->claim = {claim->name_space, claim->name, claim->uid};
      claim->volume = volume->name;
      claim->bind_completed = true;
      claim->provisioned.reset();
    } else if (claim->uid.empty()) {
      // One from the cluster has had its provisioner's attention, in vain so far.
      provision(*claim, storage);
    }
  }
}

}  // namespace berth::control
