#include "host/queue/membership.h"

#include "host/base/find_in.h"

namespace berth::queue {
namespace {

/// Owners can be made to form a cycle.
constexpr int kMostOwners = 8;

const Symbol kTopologyAnnotation{"a topology annotation"};

bool admits_pods_together(OwnerKind kind) {
  return kind == OwnerKind::kJob || kind == OwnerKind::kStatefulSet || kind == OwnerKind::kOther;
}

void take_record(const KueueWorkload& recorded, Membership& found) {
  const Submission labelled = std::exchange(found.submission, recorded.submission);
  found.submission.fill_from(labelled);
  found.recorded = &recorded;
  if (recorded.created != kNeverCreated) found.created = recorded.created;
}

/// The outermost one that names a queue speaks for the pod.
void follow_owners(const PodTemplate& pod, const Queues& queues, Membership& found) {
  OwnerKey key{pod.name_space, pod.owner};
  for (int depth = 0; depth < kMostOwners && key.second.kind != OwnerKind::kNone; ++depth) {
    const PodOwner* owner = find_in(queues.owners, key);
    const KueueWorkload* recorded = find_in(queues.workloads, key);
    const bool names_queue = recorded != nullptr || (owner != nullptr && !owner->submission.local_queue.empty());
    if (owner != nullptr) {
      const Submission inner = std::exchange(found.submission, owner->submission);
      found.submission.fill_from(inner);
    }
    if ((names_queue || key.second.kind == OwnerKind::kJob) && admits_pods_together(key.second.kind)) {
      found.key = key;
      found.name = key.second.name.text();
      found.size = owner != nullptr ? owner->pods : 0;
      if (owner != nullptr) found.created = owner->created;
      if (recorded != nullptr) take_record(*recorded, found);
    }
    if (owner == nullptr) break;
    key.second = owner->owner;
  }
}

}  // namespace

Membership membership_of(const Pod& pod, const Queues& queues) {
  const PodTemplate& from = *pod.pod_template;
  Membership found{.name = pod.name, .submission = Submission::of(from.labels), .created = pod.created};
  if (from.asks_for_topology) found.submission.unmodelled_field = kTopologyAnnotation;
  if (const Symbol* group = from.labels.find(kPodGroupLabel);
      group != nullptr && !found.submission.local_queue.empty()) {
    found.key = {from.name_space, owner_of_pod_group(*group)};
    found.name = group->text();
    found.size = from.group_size;
    if (const KueueWorkload* recorded = find_in(queues.workloads, *found.key)) take_record(*recorded, found);
    return found;
  }
  follow_owners(from, queues, found);
  if (!found.key && !queues.workloads.empty() && found.is_queued()) {
    const OwnerKey own{from.name_space, {OwnerKind::kNone, Symbol(pod.name)}};
    if (const KueueWorkload* recorded = find_in(queues.workloads, own)) take_record(*recorded, found);
  }
  if (!from.gang.empty() && found.recorded == nullptr && (!found.key || found.key->second.kind != OwnerKind::kOther)) {
    found.key = {from.name_space, {OwnerKind::kNone, from.gang}};
    found.name = from.gang.text();
    found.size = 0;  // The PodGroup knows.
  }
  return found;
}

bool lacks_owner(const Pod& pod, const Queues& queues) {
  OwnerKey key{pod.pod_template->name_space, pod.pod_template->owner};
  for (int depth = 0; depth < kMostOwners; ++depth) {
    const OwnerKind kind = key.second.kind;
    if (kind == OwnerKind::kNone || kind == OwnerKind::kOther || kind == OwnerKind::kDaemonSet) return false;
    const PodOwner* owner = find_in(queues.owners, key);
    if (owner == nullptr) return true;
    key.second = owner->owner;
  }
  return false;
}

bool needs_admission(const Pod& pod, const Queues& queues) {
  return queues.are_enforced && membership_of(pod, queues).is_queued();
}

}  // namespace berth::queue
