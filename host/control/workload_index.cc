#include "host/control/workload_index.h"

namespace berth::control {

Symbol home_of(const Pod& pod) {
  if (pod.holds_node()) return pod.node;
  if (!pod.is_pending() || pod.pod_template->owner.kind != OwnerKind::kDaemonSet) return {};
  const auto named = pod.spec().node_affinity.named_nodes();
  return named && named->size() == 1 ? named->front() : Symbol();
}

WorkloadIndex::WorkloadIndex(const Cluster& cluster) : workloads_(cluster.workloads), pods_(workloads_.size()) {
  for (const Workload& each : workloads_) by_name_.try_emplace({each.name_space, each.id}, &each);
  if (workloads_.empty()) return;
  for (const Pod& pod : cluster.pods) {
    const Workload* top = pod.finished ? nullptr : top_of(pod);
    if (top == nullptr) continue;
    Pods& own = pods_[top - workloads_.data()];
    own.all.push_back(&pod);
    if (pod.node.empty() || pod.terminating || pod.health != Health::kReady) own.unready.push_back(&pod);
  }
}

const Workload* WorkloadIndex::find(Symbol name_space, const Owner& id) const {
  const auto* found = id.kind != OwnerKind::kNone ? find_in(by_name_, {name_space, id}) : nullptr;
  return found != nullptr ? *found : nullptr;
}

const Workload& WorkloadIndex::top_of(const Workload& workload) const {
  const bool is_revision = workload.id.kind == OwnerKind::kReplicaSet && workload.owner.kind == OwnerKind::kDeployment;
  const Workload* deployment = is_revision ? find(workload.name_space, workload.owner) : nullptr;
  return deployment != nullptr ? *deployment : workload;
}

const Workload* WorkloadIndex::top_of(const Pod& pod) const {
  const Workload* owner = owner_of(pod);
  return owner != nullptr ? &top_of(*owner) : nullptr;
}

}  // namespace berth::control
