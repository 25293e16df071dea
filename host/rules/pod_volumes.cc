#include "host/rules/pod_volumes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "host/base/find_in.h"

namespace berth {
namespace {

struct ZoneKey {
  Symbol key;
  Symbol fallback;
};

const Symbol kRegion("topology.kubernetes.io/region");
const std::array<ZoneKey, 4> kZoneKeys{{{Symbol("failure-domain.beta.kubernetes.io/zone"), names::kZone},
                                        {Symbol("failure-domain.beta.kubernetes.io/region"), kRegion},
                                        {names::kZone},
                                        {kRegion}}};

const SymbolMap<Symbol> kMigratedDrivers{{Symbol("kubernetes.io/aws-ebs"), Symbol("ebs.csi.aws.com")},
                                         {Symbol("kubernetes.io/gce-pd"), Symbol("pd.csi.storage.gke.io")},
                                         {Symbol("kubernetes.io/azure-disk"), Symbol("disk.csi.azure.com")},
                                         {Symbol("kubernetes.io/cinder"), Symbol("cinder.csi.openstack.org")},
                                         {Symbol("kubernetes.io/portworx-volume"), Symbol("pxd.portworx.com")}};

const VolumeClaim* find_claim(const Pod& pod, const Volume& volume, const Storage& storage) {
  const Symbol name = claim_name(pod, volume);
  if (const auto& made = pod.pod_template->new_claims) {
    if (const auto found = std::ranges::find(*made, name, &VolumeClaim::name); found != made->end()) return &*found;
  }
  return find_in(storage.claims, {pod.pod_template->name_space, name});
}

bool is_delayed(const VolumeClaim& claim, const Storage& storage) {
  if (!claim.volume.empty()) return false;
  const StorageClass* storage_class = find_in(storage.classes, claim.spec.storage_class);
  return storage_class != nullptr && storage_class->waits_for_consumer;
}

std::string binding_problem(const Pod& pod, const Volume& volume, const VolumeClaim& claim) {
  const std::string_view name = claim.name.text();
  if (claim.lost) {
    return fmt::format(R"(persistentvolumeclaim "{}" bound to non-existent persistentvolume "{}")", name,
                       claim.volume.text());
  }
  if (claim.terminating) return fmt::format(R"(persistentvolumeclaim "{}" is being deleted)", name);
  const bool has_other_uid = claim.owner_uid != 0 && pod.uid != 0 && claim.owner_uid != pod.uid;
  if (volume.kind == Volume::Kind::kEphemeral && (claim.owner_pod.text() != pod.name || has_other_uid)) {
    return fmt::format("PVC {0}/{1} was not created for pod {0}/{2} (pod is not owner)", claim.name_space.text(), name,
                       pod.name);
  }
  return {};
}

std::string zone_problem(const VolumeClaim& claim, const Storage& storage) {
  if (!claim.volume.empty()) {
    return storage.volume_of(claim) != nullptr ? ""
                                               : fmt::format(R"(persistentvolume "{}" not found)", claim.volume.text());
  }
  const Symbol name = claim.spec.storage_class;
  if (name.empty()) return "PersistentVolumeClaim had no pv name and storageClass name";
  if (!storage.classes.contains(name)) return fmt::format(R"(storageclass.storage.k8s.io "{}" not found)", name.text());
  return is_delayed(claim, storage) ? "" : "PersistentVolume had no name";
}

template <class T>
void add_once(PodVolumes::Few<T>& items, const T& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

bool disks_conflict(const Volume& a, const Volume& b) {
  if (a.kind != b.kind || a.id != b.id) return false;
  if (a.kind == Volume::Kind::kRbd && std::ranges::find_first_of(a.monitors, b.monitors) == a.monitors.end())
    return false;
  return a.kind == Volume::Kind::kAwsDisk || !a.read_only || !b.read_only;
}

}  // namespace

Symbol csi_driver_of(Symbol provisioner) {
  return kMigratedDrivers.contains(provisioner) ? kMigratedDrivers.get(provisioner) : provisioner;
}

Symbol claim_name(const Pod& pod, const Volume& volume) {
  if (volume.kind == Volume::Kind::kEphemeral) return Symbol(fmt::format("{}-{}", pod.name, volume.name.text()));
  if (volume.kind == Volume::Kind::kClaimTemplate) return Symbol(fmt::format("{}-{}", volume.name.text(), pod.name));
  return volume.id;
}

std::string volume_problem(Plugin plugin, const Pod& pod, const PodVolumes& volumes, const Storage& storage) {
  if (plugin != Plugin::kVolumeRestrictions && plugin != Plugin::kVolumeBinding && plugin != Plugin::kVolumeZone)
    return {};
  bool has_immediate_claim = false;
  for (std::size_t index = 0; index < volumes.claims.size(); ++index) {
    const Volume& volume = pod.spec().volumes[index];
    const bool is_ephemeral = volume.kind == Volume::Kind::kEphemeral;
    if (!volume.has_claim() || (is_ephemeral && plugin != Plugin::kVolumeBinding)) continue;
    const VolumeClaim* claim = volumes.claims[index];
    if (claim == nullptr) {
      const std::string named = fmt::format(R"(persistentvolumeclaim "{}")", claim_name(pod, volume).text());
      return is_ephemeral ? "waiting for ephemeral volume controller to create the " + named : named + " not found";
    }
    if (plugin == Plugin::kVolumeRestrictions) continue;
    std::string problem =
        plugin == Plugin::kVolumeZone ? zone_problem(*claim, storage) : binding_problem(pod, volume, *claim);
    if (!problem.empty()) return problem;
    has_immediate_claim |= plugin == Plugin::kVolumeBinding && !claim->is_bound() && !is_delayed(*claim, storage);
  }
  return has_immediate_claim ? "pod has unbound immediate PersistentVolumeClaims" : "";
}

PodVolumes::PodVolumes(const Pod& pod, const Storage& storage) {
  for (const Volume& volume : pod.spec().volumes) {
    const VolumeClaim* claim = claims.emplace_back(volume.has_claim() ? find_claim(pod, volume, storage) : nullptr);
    if (!volume.has_claim()) {
      if (volume.kind != Volume::Kind::kOtherDisk) disks.push_back(&volume);
      if (!volume.driver.empty()) add_once(attachments, {volume.driver, volume.id});
    } else if (claim != nullptr) {
      add_claim(volume, *claim, storage);
    }
  }
  if (delayed.size() > 1)
    std::ranges::stable_sort(delayed, {}, [](const VolumeClaim* claim) { return claim->spec.size; });
}

void PodVolumes::add_claim(const Volume& volume, const VolumeClaim& claim, const Storage& storage) {
  const PersistentVolume* backing = storage.volume_of(claim);
  if (claim.is_bound()) {
    lacks_bound_volume |= backing == nullptr;
    if (!lacks_bound_volume) bound.push_back(backing);
  } else if (is_delayed(claim, storage)) {
    add_once(delayed, &claim);
  }
  if (volume.kind != Volume::Kind::kEphemeral) {
    if (backing != nullptr && !backing->labels.empty()) zoned.push_back(backing);
    if ((claim.spec.access_modes & kReadWriteOncePod) != 0) add_once(exclusive, &claim);
  }
  if (backing != nullptr) {
    if (backing->attachment) add_once(attachments, *backing->attachment);
  } else if (const StorageClass* storage_class = find_in(storage.classes, claim.spec.storage_class)) {
    add_once(attachments, {csi_driver_of(storage_class->provisioner), {}, &claim});
  }
}

std::vector<NodeRule> zone_rules(const PersistentVolume& volume) {
  std::vector<NodeRule> rules;
  for (const auto& [key, fallback] : kZoneKeys) {
    if (!volume.labels.contains(key)) continue;
    std::vector<Symbol> zones;
    for (const absl::string_view part : absl::StrSplit(std::string(volume.labels.get(key).text()), "__")) {
      zones.emplace_back(std::string(absl::StripAsciiWhitespace(part)));
    }
    if (std::ranges::any_of(zones, &Symbol::empty)) continue;
    NodeRule& rule = rules.emplace_back(NodeRule{{}, {{{key, Operator::kIn, zones}}}});
    for (const ZoneKey& each : kZoneKeys) rule.front().on_labels.push_back({each.key, Operator::kDoesNotExist});
    if (!fallback.empty()) rule.push_back({{{key, Operator::kDoesNotExist}, {fallback, Operator::kIn, zones}}});
  }
  return rules;
}

bool satisfies(const Node& node, const NodeRule& rule) {
  return std::ranges::any_of(rule, [&](const NodeSelectorTerm& term) { return term.matches(node.name, node.labels); });
}

bool is_in_zones(const Node& node, const PodVolumes& volumes) {
  return std::ranges::all_of(volumes.zoned, [&](const PersistentVolume* volume) {
    return std::ranges::all_of(zone_rules(*volume), [&](const NodeRule& rule) { return satisfies(node, rule); });
  });
}

void NodeVolumes::add(const PodVolumes& volumes, int pods) {
  for (const Attachment& attachment : volumes.attachments) {
    const auto known = std::ranges::find(users_, attachment, [](const auto& each) { return each.first; });
    if (known == users_.end()) {
      users_.emplace_back(attachment, pods);
    } else if ((known->second += pods) == 0) {
      users_.erase(known);
    }
  }
  for (const Volume* disk : volumes.disks) {
    if (pods > 0) {
      disks_.push_back(disk);
    } else {
      disks_.erase(std::ranges::find(disks_, disk));
    }
  }
}

bool NodeVolumes::has_conflicting_disk(const PodVolumes& wanted) const {
  const auto conflict = [](const Volume* a, const Volume* b) { return disks_conflict(*a, *b); };
  return std::ranges::find_first_of(disks_, wanted.disks, conflict) != disks_.end();
}

bool NodeVolumes::uses(const Attachment& attachment) const {
  return std::ranges::any_of(users_, [&](const auto& each) { return each.first == attachment; });
}

bool NodeVolumes::has_places(const CsiNode* limits, Symbol driver, std::int64_t places) const {
  const std::int32_t* limit = limits != nullptr ? limits->limits.find(driver) : nullptr;
  if (limit == nullptr || places == 0) return true;
  const auto by_pods = std::ranges::count(users_, driver, [](const auto& each) { return each.first.driver; });
  const auto left_behind = std::ranges::count_if(
      limits->attached, [&](const Attachment& each) { return each.driver == driver && !uses(each); });
  return by_pods + left_behind + places <= *limit;
}

bool NodeVolumes::would_exceed(const CsiNode* limits, const PodVolumes& wanted) const {
  return std::ranges::any_of(wanted.attachments, [&](const Attachment& one) {
    const auto is_new = [&](const Attachment& each) { return each.driver == one.driver && !uses(each); };
    return !has_places(limits, one.driver, std::ranges::count_if(wanted.attachments, is_new));
  });
}

}  // namespace berth
