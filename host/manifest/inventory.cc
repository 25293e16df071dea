#include "host/manifest/inventory.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace berth {
namespace {

/// An operator's pods cannot be told from others in a dump, so only those that the dump's copy did not call for are
/// made.
void apply_over_custom(const Workload& first, Workload& workload) {
  if (!first.from_server) return;
  if (workload.has_template_of(first)) {
    workload.replicas = std::max(workload.replicas - first.replicas, 0);
    workload.gang = {};
  }
}

/// A Job's is made by the API server, and a ReplicationController's may change.
bool changes_selector(const Workload& earlier, const Workload& workload) {
  return workload.id.kind != OwnerKind::kJob && workload.id.kind != OwnerKind::kReplicationController &&
         !std::ranges::is_permutation(earlier.selector.requirements, workload.selector.requirements);
}

/// As `kubectl apply` would.
void apply_over(const Workload& earlier, Workload& workload) {
  workload.position = earlier.position;
  workload.previous = earlier.previous ? earlier.previous : std::make_shared<const Workload>(earlier);
  const Workload& first = *workload.previous;
  const OwnerKind kind = workload.id.kind;
  const bool has_new_template = !workload.has_template_of(first);
  if (!workload.states_replicas) workload.replicas = earlier.replicas;
  // An edited export keeps its uid and its status.
  if (has_new_template || workload.replicas != first.replicas || workload.strategy != first.strategy)
    workload.from_server = false;
  workload.revision = has_new_template ? Symbol() : first.revision;
  if (kind == OwnerKind::kOther) return apply_over_custom(first, workload);
  if (kind != OwnerKind::kJob) {
    workload.is_scaled = workload.replicas != first.replicas && kind != OwnerKind::kDaemonSet;
    workload.is_changed =
        has_new_template && kind != OwnerKind::kReplicaSet && kind != OwnerKind::kReplicationController;
  } else if (has_new_template) {
    // Its template cannot change, so it is deleted and made again.
    workload.is_changed = true;
    workload.replicas = workload.job.pods_at_start;
    workload.job.closed_indexes.clear();
    workload.job.failed = 0;
  }
}

}  // namespace

void store_device_object(const DeviceObject& object, Devices& devices) {
  if (const auto* slice = std::get_if<SlicePtr>(&object)) devices.slices[(*slice)->name] = *slice;
  if (const auto* each = std::get_if<DeviceClass>(&object)) devices.classes[each->name] = *each;
  if (const auto* each = std::get_if<ClaimTemplate>(&object))
    devices.templates[{each->name_space, each->name}] = each->spec;
  if (const auto* rule = std::get_if<DeviceTaintRule>(&object)) devices.taint_rules[rule->name] = *rule;
}

/// Applying a manifest again leaves a claim that exists with its devices.
void Inventory::put(const ClaimPtr& claim) {
  ClaimPtr& stored = resource_claims[claim->key];
  if (!stored || !stored->is_from_server || claim->is_from_server) stored = claim;
}

void Inventory::add(std::vector<Object> objects) {
  // The index outgrows the cache, so each pod's place in it is fetched a few pods early.
  constexpr std::size_t kLead = 8;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    if (const auto* ahead =
            index + kLead < objects.size() ? std::get_if<PodObject>(&objects[index + kLead]) : nullptr) {
      pod_index_.prefetch(name_of(ahead->pod));
    }
    std::visit([this](auto& value) { put(std::move(value)); }, objects[index]);
  }
}

void Inventory::adopt_surroundings_of(const Inventory& other) {
  const auto adopt = [this](const auto& list) {
    for (const auto& each : list.items()) put(each);
  };
  adopt(other.namespaces);
  adopt(other.services);
  adopt(other.priority_classes);
  adopt(other.runtime_classes);
  adopt(other.limit_ranges);
  for (const auto& [name, gang] : other.gangs) put(gang);
  for (const auto& [name, each] : other.devices.classes) devices.classes[name] = each;
  for (const auto& [name, each] : other.devices.templates) devices.templates[name] = each;
  for (const auto& [name, each] : other.resource_claims) put(each);
  note_slips(other.slips);
  std::ranges::copy(other.unseen, std::back_inserter(unseen));
  const auto theirs = StorageInventory(other.storage).finish();
  for (const auto& [name, claim] : theirs->claims) storage.put(claim);
  for (const auto& [name, volume] : theirs->volumes) storage.put(volume);
  for (const auto& [name, storage_class] : theirs->classes) storage.put(storage_class);
}

Inventory::PodName Inventory::name_of(const Pod& pod) const {
  const Symbol name_space = pod.pod_template->name_space;
  return {static_cast<std::uint32_t>(absl::HashOf(name_space, pod.name)), name_space, pod.name, pods};
}

void Inventory::put(PodObject&& object) {
  if (object.name_is_prefix) {
    const std::string prefix = object.pod.name;
    do {
      object.pod.name = fmt::format("{}{}", prefix, names_generated_++);
    } while (pod_index_.contains(name_of(object.pod)));
  }
  const PodName name = name_of(object.pod);
  const auto add = [&](const auto& construct) {
    construct(PodEntry{name.hash, static_cast<std::uint32_t>(pods.size())});
  };
  const std::size_t place = pod_index_.lazy_emplace(name, add)->place;
  if (place == pods.size()) {
    pods.push_back(std::move(object.pod));
  } else {
    pods[place] = std::move(object.pod);
    new_pods.erase(place);
  }
  if (!object.admitted) new_pods.emplace_hint(new_pods.end(), place, object.origin);
}

void Inventory::put(Workload workload) {
  // Objects of different kinds may share a name and an OwnerKind.
  const auto key_of = [](const Workload& each) {
    return NamedList<Workload>::Name{
        each.name_space, {each.id.kind, Symbol(fmt::format("{}/{}", each.kind.text(), each.id.name.text()))}};
  };
  if (workload.name_is_prefix) {
    const Symbol prefix = workload.id.name;
    do {
      workload.id.name = Symbol(fmt::format("{}{}", prefix.text(), names_generated_++));
    } while (workloads.find(key_of(workload)) != nullptr);
  }
  const NamedList<Workload>::Name key = key_of(workload);
  const Workload* earlier = workloads.find(key);
  workload.position = earlier != nullptr ? earlier->position : pods.size();
  if (earlier != nullptr && workload.from_server && !earlier->from_server) {
    put(Remark{fmt::format("{}: replaces the one in {}; give a dump before the manifests", workload.describe(),
                           earlier->origin.to_string())});
  } else if (earlier != nullptr) {
    if (earlier->from_server && changes_selector(*earlier, workload))
      put(Remark{workload.describe() + ": spec.selector cannot be changed, so the API server would refuse this"});
    apply_over(*earlier, workload);
  }
  workloads.put(key, std::move(workload));
}

void Inventory::put(std::unique_ptr<WorkloadGroup> group) {
  // The Owner of an operator's pods has no kind.
  for (Workload& each : group->workloads) {
    if (resource_kinds_.try_emplace({each.name_space, each.resource}, each.kind).first->second == each.kind) continue;
    const std::string prefix = absl::AsciiStrToLower(std::string(each.kind.text())) + '-';
    for (Symbol* name : {&each.resource, &each.id.name}) *name = Symbol(prefix + std::string(name->text()));
  }
  if (group->gang && !group->workloads.empty() && !group->workloads.front().from_server) {
    Gang& gang = *group->gang;
    if (group->workloads.front().name_is_prefix)
      gang.name = Symbol(fmt::format("{}{}", gang.name.text(), names_generated_++));
    for (Workload& each : group->workloads) each.gang = gang.name;
    put(gang);
  }
  const std::string suffix = !group->workloads.empty() && group->workloads.front().name_is_prefix
                                 ? fmt::to_string(workloads.items().size())
                                 : "";
  for (Workload& each : group->workloads) {
    each.resource = Symbol(std::string(each.resource.text()) + suffix);
    put(std::move(each));
  }
}

void Inventory::put(std::unique_ptr<ResourceQuota> quota) {
  if (const ResourceQuota* earlier = quotas.find({quota->name_space, {.name = quota->name}}))
    quota->used.fill_from(earlier->used);
  quotas.put(quota->name_space, quota->name, *quota);
}

}  // namespace berth
