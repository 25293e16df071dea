#include "host/rules/devices/claim_ledger.h"

namespace berth {

ClaimLedger::ClaimLedger(const Cluster& cluster)
    : catalog_(std::make_shared<DeviceCatalog>(cluster.devices)),
      claims_(cluster.resource_claims),
      holders_(catalog_->size()) {
  for (const auto& [key, claim] : claims_) for_each_held(claim.get(), [this](DeviceRow row) { ++holders_[row]; });
}

ClaimPtr ClaimLedger::find(const ClaimKey& key) const {
  const ClaimPtr* found = find_in(claims_, key);
  return found != nullptr ? *found : nullptr;
}

ClaimPtr ClaimLedger::apply(const ClaimChange& change) {
  ClaimPtr old = std::exchange(claims_[change.key], change.claim);
  if (!change.claim) claims_.erase(change.key);
  for_each_held(old.get(), [this](DeviceRow row) { --holders_[row]; });
  for_each_held(change.claim.get(), [this](DeviceRow row) { ++holders_[row]; });
  return old;
}

std::vector<ClaimChange> ClaimLedger::release(const Pod& pod) const {
  std::vector<ClaimChange> changes;
  for (const PodClaim& entry : pod.spec().claims) {
    const std::optional<ClaimKey> key = claim_key(pod, entry);
    const ClaimPtr claim = key ? find(*key) : nullptr;
    if (!claim) continue;
    ResourceClaim left = *claim;
    const bool was_reserved = std::erase_if(left.reserved_for, [&](const auto& each) { return is_pod(each, pod); }) > 0;
    if (left.reserved_for.empty() && is_pod(claim->owner, pod) && entry.source != PodClaim::Source::kClaim) {
      changes.push_back({*key, nullptr});
    } else if (was_reserved) {
      changes.push_back(left.reserved_for.empty()
                            ? deallocated(left)
                            : ClaimChange{*key, std::make_shared<ResourceClaim>(std::move(left))});
    }
  }
  return changes;
}

std::optional<ClaimKey> claim_key(const Pod& pod, const PodClaim& entry) {
  const Symbol name_space = pod.pod_template->name_space;
  const Symbol* name = entry.source == PodClaim::Source::kClaim ? &entry.source_name
                       : pod.claim_names                        ? pod.claim_names->find(entry.name)
                                                                : nullptr;
  if (name == nullptr) {
    const bool is_extended = entry.source == PodClaim::Source::kExtendedResource;
    return ClaimKey{name_space, (pod.name + '/').append((is_extended ? entry.source_name : entry.name).text())};
  }
  return name->empty() ? std::nullopt : std::optional(ClaimKey{name_space, name->text()});
}

ClaimChange deallocated(const ResourceClaim& claim) {
  auto freed = std::make_shared<ResourceClaim>(claim);
  freed->allocation.reset();
  freed->reserved_for.clear();
  return {claim.key, std::move(freed)};
}

}  // namespace berth
