#include "host/manifest/submissions.h"

#include <absl/container/flat_hash_set.h>

#include "host/base/find_in.h"

namespace berth {
namespace {

const Symbol kDefaultQueue{"default"};

bool has_default_queue(Symbol name_space, const Queues& queues) {
  return queues.local_queues.contains({name_space, kDefaultQueue});
}

/// Whether it, or the resource that it is part of, is in a queue that will let it go on.
bool waits_in_a_queue(const Workload& workload, const Queues& queues) {
  const Owner self{workload.id.kind, workload.resource.empty() ? workload.id.name : workload.resource};
  bool is_queued = false;
  for (const Owner& each : {self, workload.owner}) {
    const KueueWorkload* recorded = find_in(queues.workloads, {workload.name_space, each});
    if (recorded != nullptr) return recorded->is_active;
    const PodOwner* owner = find_in(queues.owners, {workload.name_space, each});
    is_queued |= owner != nullptr && !owner->submission.local_queue.empty();
  }
  return is_queued;
}

/// A dump seldom has every operator's resources, but Kueue's record of one that waits has its pods.
void add_missing_owners(std::vector<Workload>& workloads, const absl::flat_hash_set<OwnerKey>& owning, Queues& queues) {
  std::vector<KueueWorkload> orphans;
  for (const auto& [owner, each] : queues.workloads) {
    if (!each.pod_sets.empty() && owner.second.kind != OwnerKind::kNone && !owning.contains(owner) &&
        !queues.owners.contains(owner))
      orphans.push_back(each);
  }
  std::ranges::sort(orphans, {},
                    [](const KueueWorkload& each) { return std::pair(each.owner.first, each.owner.second.name); });
  for (KueueWorkload& each : orphans) {
    for (const Workload& set : each.pod_sets) queues.put(workloads.emplace_back(set));
    each.owner.second.kind = OwnerKind::kOther;
    queues.put(each);
  }
}

}  // namespace

void submit_workloads(std::vector<Workload>& workloads, std::span<const Pod> pods, Queues& queues) {
  absl::flat_hash_set<OwnerKey> owning;
  for (Workload& each : workloads) {
    const bool takes_default = !each.from_server && !each.previous && each.owner.kind == OwnerKind::kNone &&
                               each.id.kind != OwnerKind::kDaemonSet && has_default_queue(each.name_space, queues);
    if (takes_default && each.submission.local_queue.empty() && !each.pod_labels.contains(kQueueNameLabel))
      each.submission.local_queue = kDefaultQueue;
    // What Kueue admitted was the earlier copy.
    if (each.previous && !each.from_server) queues.workloads.erase({each.name_space, each.id});
    owning.insert({each.name_space, each.owner});
    queues.put(each);
  }
  for (const Pod& pod : queues.workloads.empty() ? std::span<const Pod>{} : pods) {
    const PodTemplate& from = *pod.pod_template;
    const Symbol* group = from.labels.find(kPodGroupLabel);
    if (pod.is_active()) owning.insert({from.name_space, group != nullptr ? owner_of_pod_group(*group) : from.owner});
  }
  add_missing_owners(workloads, owning, queues);
  for (Workload& each : workloads) {
    // A JobSet's Jobs are in the dump already.
    const bool has_children =
        !each.resource.empty() && owning.contains({each.name_space, {each.id.kind, each.resource}});
    if (each.suspended_replicas > 0 && (has_children || !waits_in_a_queue(each, queues))) each.suspended_replicas = 0;
    if (each.suspended_replicas > 0) each.replicas = each.suspended_replicas;
  }
}

void submit_pods(std::span<Pod> pods, const Queues& queues) {
  change_specs(pods, [](const std::shared_ptr<const PodSpec>& spec) {
    if (!spec->is_gated_by_kueue_alone) return spec;
    auto lifted = std::make_shared<PodSpec>(*spec);
    lifted->gated = lifted->is_gated_by_kueue_alone = false;
    return std::shared_ptr<const PodSpec>(lifted);
  });
  for (Pod& pod : pods) {
    const PodTemplate& from = *pod.pod_template;
    if (pod.uid == 0 && pod.is_pending() && from.owner.kind == OwnerKind::kNone &&
        !from.labels.contains(kQueueNameLabel) && has_default_queue(from.name_space, queues))
      pod.pod_template = changed_template(from, [](PodTemplate& own) { own.labels[kQueueNameLabel] = kDefaultQueue; });
  }
}

std::string find_submitted(const Cluster& cluster) {
  for (const Workload& each : cluster.workloads) {
    if (!each.submission.local_queue.empty() && !each.from_server) return each.describe();
  }
  for (const Pod& pod : cluster.pods) {
    if (pod.is_pending() && pod.pod_template->labels.contains(kQueueNameLabel)) return "Pod " + pod.full_name();
  }
  return "";
}

}  // namespace berth
