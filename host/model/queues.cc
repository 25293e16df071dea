#include "host/model/queues.h"

namespace berth {

void Queues::put(const QueueObject& object) {
  if (const auto* each = std::get_if<ResourceFlavor>(&object)) flavors[each->name] = *each;
  if (const auto* each = std::get_if<Cohort>(&object)) cohorts[each->name] = *each;
  if (const auto* each = std::get_if<ClusterQueue>(&object)) cluster_queues[each->name] = *each;
  if (const auto* each = std::get_if<LocalQueue>(&object)) local_queues[{each->name_space, each->name}] = *each;
  if (const auto* each = std::get_if<WorkloadPriorityClass>(&object)) priorities[each->name] = each->value;
  if (const auto* each = std::get_if<QueueSettings>(&object)) settings = *each;
  if (const auto* each = std::get_if<KueueWorkload>(&object)) workloads[each->owner] = *each;
}

void Queues::put(const Workload& workload) {
  const OwnerKind kind = workload.id.kind;
  const bool makes_all_at_once = kind == OwnerKind::kJob || (kind == OwnerKind::kStatefulSet && !workload.is_ordered);
  PodOwner entry{workload.submission, workload.owner, workload.created, makes_all_at_once ? workload.replicas : 0};
  if (workload.resource.empty()) {
    owners[{workload.name_space, workload.id}] = entry;
    return;
  }
  // The sets of an operator's resource are admitted together.
  const Owner resource{OwnerKind::kOther, workload.resource};
  owners[{workload.name_space, workload.id}] = {{.unmodelled_field = workload.submission.unmodelled_field}, resource};
  owners[{workload.name_space, resource}] = entry;
}

}  // namespace berth
