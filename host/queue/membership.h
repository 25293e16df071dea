#pragma once

#include "host/model/queues.h"

namespace berth::queue {

/// The workload that a pod is part of.
struct Membership {
  /// Unique among workloads of several pods. A gang's has the kind kNone.
  std::optional<OwnerKey> key;
  std::string_view name;
  Submission submission;
  const KueueWorkload* recorded = nullptr;
  std::int64_t created = kNeverCreated;
  std::int32_t size = 0;  ///< How many pods it should have, if that is known.

  bool is_queued() const { return !submission.local_queue.empty() || is_admitted_by_kueue(); }
  bool is_admitted_by_kueue() const { return recorded != nullptr && !recorded->cluster_queue.empty(); }
};

/// A Job's labels do not reach its pods, so this follows their owners.
Membership membership_of(const Pod& pod, const Queues& queues);

/// Whether the pod's queue cannot be known yet, since a live cluster has shown the pod before its Job.
bool lacks_owner(const Pod& pod, const Queues& queues);

/// Something that ends: a Job's pod, or one with a time limit.
inline bool is_a_job(const Pod& pod, const Membership& membership) {
  return pod.pod_template->owner.kind == OwnerKind::kJob || membership.submission.limit_seconds != kNever;
}

/// By a drain or a what-if. It keeps its workload's quota and flavors.
inline bool is_displaced(const Pod* pod) { return !pod->displaced_from.empty() && !pod->replaces_victim; }

/// Whether a pending pod must go through its queue, if only to keep its workload's flavors.
bool needs_admission(const Pod& pod, const Queues& queues);

}  // namespace berth::queue
