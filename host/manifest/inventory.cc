#include "host/manifest/inventory.h"

#include <fmt/format.h>

namespace berth {
namespace {

/// As `kubectl apply` would.
void apply_over(const PlacedWorkload& earlier, Workload& workload) {
  if (!workload.states_replicas) workload.replicas = earlier.workload->replicas;
  const OwnerKind kind = workload.id.kind;
  const bool rolls_out =
      kind == OwnerKind::kDeployment || kind == OwnerKind::kStatefulSet || kind == OwnerKind::kDaemonSet;
  if (!rolls_out || (*workload.pod_spec == *earlier.first_spec && workload.pod_labels == earlier.first_labels)) return;
  workload.is_changed = true;
  // An edited export keeps its uid and its status.
  workload.from_server = false;
  workload.revision = {};
}

}  // namespace

void Inventory::add(std::vector<Object> objects) {
  // The index outgrows the cache, so each pod's place in it is fetched a few pods early.
  constexpr std::size_t kLead = 8;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    if (const auto* ahead =
            index + kLead < objects.size() ? std::get_if<PodObject>(&objects[index + kLead]) : nullptr) {
      pod_index_.prefetch(PodName(ahead->pod.pod_template->name_space, ahead->pod.name));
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
  note_slips(other.slips);
  std::ranges::copy(other.unseen, std::back_inserter(unseen));
  const auto theirs = StorageInventory(other.storage).finish();
  for (const auto& [name, claim] : theirs->claims) storage.put(claim);
  for (const auto& [name, volume] : theirs->volumes) storage.put(volume);
  for (const auto& [name, storage_class] : theirs->classes) storage.put(storage_class);
}

const PodObject* Inventory::find_pod(Symbol name_space, std::string_view name) const {
  const auto found = pod_index_.find(PodName(name_space, name));
  return found == pod_index_.end() ? nullptr : found->object;
}

void Inventory::put(PodObject&& object) {
  const Symbol name_space = object.pod.pod_template->name_space;
  if (object.name_is_prefix) {
    const std::string prefix = object.pod.name;
    do {
      object.pod.name = fmt::format("{}{}", prefix, names_generated_++);
    } while (find_pod(name_space, object.pod.name) != nullptr);
  }
  const PodName name(name_space, object.pod.name);
  const auto entry = pod_index_.lazy_emplace(name, [&](const auto& construct) {
    construct(PodEntry{name.hash, &pods.emplace_back()});
  });
  *entry->object = std::move(object);
}

void Inventory::put(std::unique_ptr<Workload> workload) {
  if (workload->name_is_prefix) {
    const Symbol prefix = workload->id.name;
    do {
      workload->id.name = Symbol(fmt::format("{}{}", prefix.text(), names_generated_++));
    } while (workloads.find({workload->name_space, workload->id}) != nullptr);
  }
  const NamedList<PlacedWorkload>::Name name{workload->name_space, workload->id};
  const PlacedWorkload* earlier = workloads.find(name);
  PlacedWorkload placed{nullptr, earlier != nullptr ? earlier->pods_before : pods.size(), workload->pod_spec,
                        workload->pod_labels};
  if (earlier != nullptr && workload->from_server && !earlier->workload->from_server) {
    put(Remark{fmt::format("{}: replaces the one in {}; give a dump before the manifests", workload->describe(),
                           earlier->workload->origin.to_string())});
  } else if (earlier != nullptr) {
    apply_over(*earlier, *workload);
    placed.first_spec = earlier->first_spec;
    placed.first_labels = earlier->first_labels;
  }
  placed.workload = std::move(workload);
  workloads.put(name, std::move(placed));
}

}  // namespace berth
