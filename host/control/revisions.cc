#include "host/control/revisions.h"

namespace berth::control {
namespace {

bool is_outdated(const Pod& pod, const Workload& top) {
  const PodTemplate& made_from = *pod.pod_template;
  if (top.id.kind == OwnerKind::kDeployment) return made_from.owner.name != top.replica_set;
  if (top.id.kind == OwnerKind::kJob) return top.is_changed;
  if (top.id.kind != OwnerKind::kStatefulSet && top.id.kind != OwnerKind::kDaemonSet) return false;
  const auto is_of_other_revision = [&](const Workload& workload) {
    return !workload.revision.empty() && made_from.labels.contains(names::kRevisionHash) &&
           made_from.labels.get(names::kRevisionHash) != workload.revision;
  };
  // A pod that the last rollout did not reach may be what this one goes back to.
  if (top.is_changed) return !is_of_other_revision(*top.previous) || !could_be_made_from(pod, top);
  if (top.from_server || top.previous) return is_of_other_revision(top);
  return !could_be_made_from(pod, top);
}

}  // namespace

bool could_be_made_from(const Pod& pod, const Workload& workload) {
  const PodSpec& made = pod.spec();
  const PodSpec& wanted = *workload.pod_spec;
  // Only a manifest can be newer than a pod from the server. Beside any other, the pod may have been resized.
  const bool may_be_newer = !workload.from_server && pod.uid != 0;
  const auto is_present = [&](const Container& own) {
    return std::ranges::any_of(made.containers, [&](const Container& theirs) {
      const auto is_equal = [&](const auto& request) { return theirs.requests.get(request.first) == request.second; };
      return theirs.image == own.image && (!may_be_newer || std::ranges::all_of(own.requests, is_equal));
    });
  };
  if (!std::ranges::all_of(wanted.containers, is_present)) return false;
  return !may_be_newer ||
         (has_all(pod.pod_template->labels, workload.pod_labels) && has_all(made.node_selector, wanted.node_selector) &&
          made.host_ports == wanted.host_ports && made.spread.size() >= wanted.spread.size() &&
          made.pod_affinity.size() >= wanted.pod_affinity.size() &&
          (workload.id.kind == OwnerKind::kDaemonSet || !wanted.node_affinity.required ||
           made.node_affinity.required == wanted.node_affinity.required));
}

void find_outdated_pods(Cluster& cluster, const WorkloadIndex& index) {
  for (Workload& top : cluster.workloads) {
    if (top.id.kind == OwnerKind::kReplicaSet) continue;  // It never updates its pods.
    bool has_outdated = false;
    for (const Pod* each : index.pods_of(top)) {
      Pod& pod = cluster.pods[each - cluster.pods.data()];
      pod.is_outdated = is_outdated(pod, top);
      has_outdated |= pod.is_outdated && pod.is_active();
    }
    // A rollout that a dump has caught halfway is its owner's affair.
    top.is_changed |= has_outdated && !top.from_server;
  }
}

}  // namespace berth::control
