// The Job controller.
#pragma once

#include "host/control/pod_store.h"

namespace berth::control {

/// Makes the pods that it lacks. A Job that was given again with another template starts over.
void sync_job(const Workload& job, PodStore& store);

/// How many of a Job's pods have been lost, and whether it has failed by that.
class JobFailures {
 public:
  explicit JobFailures(const Workload& job) : job_(job), failed_(job.job.failed) {}

  /// `is_disruption` unless the pod was simply deleted. Gives why it alone is not made again, or null.
  FailurePtr count(const Pod& pod, bool is_disruption);
  /// Why the Job as a whole has failed, or null.
  const FailurePtr& failure() const { return failure_; }

 private:
  const Workload& job_;
  std::int64_t failed_;
  absl::flat_hash_map<Symbol, std::int32_t> failed_by_index_;
  FailurePtr failure_;
};

}  // namespace berth::control
