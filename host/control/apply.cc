#include "host/control/apply.h"

#include "host/control/adoption.h"
#include "host/control/controller_manager.h"
#include "host/control/revisions.h"

namespace berth::control {
namespace {

/// Volcano makes a PodGroup for a workload that has its annotation, unless the pods have one.
void add_annotated_gangs(Cluster& cluster) {
  absl::flat_hash_map<std::pair<Symbol, Owner>, Workload*> annotated;
  for (Workload& each : cluster.workloads) {
    if (each.gang_minimum <= 1 || !each.gang.empty() || each.id.kind == OwnerKind::kDeployment) continue;
    annotated[{each.name_space, each.id}] = &each;
    each.gang = Symbol("podgroup-" + std::string(each.id.name.text()));
  }
  if (annotated.empty()) return;
  for (Pod& pod : cluster.pods) {
    const auto owner = annotated.find({pod.pod_template->name_space, pod.pod_template->owner});
    if (owner == annotated.end()) continue;
    Symbol& gang = owner->second->gang;
    if (!pod.pod_template->gang.empty()) gang = pod.pod_template->gang;
    pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) { own.gang = gang; });
  }
  for (const auto& [name, each] : annotated)
    cluster.gangs.try_emplace({each->name_space, each->gang}, Gang{each->name_space, each->gang, each->gang_minimum});
}

/// With their replicas, and their succeeded members.
void complete_gangs(Cluster& cluster) {
  if (cluster.gangs.empty()) return;
  for (const Workload& each : cluster.workloads) add_gang_replica({each.name_space, each.gang}, cluster.gangs);
  for (const Pod& pod : cluster.pods) {
    add_gang_replica(gang_key(pod), cluster.gangs);
    count_succeeded_member(pod, cluster.gangs);
  }
}

void list_controllers(Cluster& cluster) {
  for (const Workload& each : cluster.workloads) {
    const OwnerKind kind = each.id.kind;
    if (kind == OwnerKind::kReplicaSet || kind == OwnerKind::kReplicationController || kind == OwnerKind::kStatefulSet)
      cluster.controllers.push_back({each.name_space, each.id, each.selector});
  }
}

}  // namespace

void infer_admission(Cluster& cluster) {
  AdmissionPolicy& policy = cluster.admission;
  const bool lacks_runtime_classes = policy.runtime_classes.empty();
  std::optional<WorkloadIndex> index;
  absl::flat_hash_set<const PodSpec*> seen;
  for (const Pod& pod : cluster.pods) {
    if (pod.uid == 0 || !seen.insert(&pod.spec()).second) continue;
    const PodSpec& spec = pod.spec();
    if (lacks_runtime_classes && !spec.runtime_class.empty() &&
        std::ranges::count(policy.runtime_classes, spec.runtime_class, &RuntimeClass::name) == 0)
      policy.runtime_classes.push_back({spec.runtime_class, spec.overhead});
    if (policy.tolerates_extended_resources || !tolerates_own_extended_resource(spec)) continue;
    // It proves nothing if the pod's author wrote it.
    if (!index) index.emplace(cluster);
    const Workload* owner = index->top_of(pod);
    policy.tolerates_extended_resources =
        owner == nullptr || !tolerates_own_extended_resource(*(owner->previous ? *owner->previous : *owner).pod_spec);
  }
}

void start_controllers(Cluster& cluster, Problems& problems, std::vector<std::string>& warnings) {
  apply_quotas(cluster, warnings);
  complete_gangs(cluster);
  if (cluster.workloads.empty()) return;
  adopt(cluster);

  add_annotated_gangs(cluster);
  list_controllers(cluster);
  change_cluster(cluster, [&](ControllerManager& controllers) {
    find_outdated_pods(cluster, controllers.store().context().index);
    controllers.start_all(problems, warnings);
  });
}

}  // namespace berth::control
