#pragma once

#include "host/live/cache.h"
#include "host/live/writer.h"
#include "host/queue/admissions.h"

namespace berth::live {

/// Ends the workloads that have run past their limit, since promises rest on it. As under Kueue, a Job is suspended.
/// Any other workload's pods are deleted.
class TimeLimits {
 public:
  TimeLimits(Cache& cache, Writer& writer) : cache_(cache), writer_(writer) {}

  void enforce(queue::Admissions& admissions);
  /// As of the last pass, since a Job's first pods may have ended. kNever if it is not known.
  std::int64_t admitted_at(const queue::QueuedWorkload& running) const;
  Duration until_next() const { return until_next_; }

 private:
  Cache& cache_;
  Writer& writer_;
  absl::flat_hash_set<std::string> asked_;  ///< The paths of what is overdue, and has been written to.
  absl::flat_hash_map<std::pair<std::string, std::int64_t>, std::int64_t> admitted_;  ///< By name and creation.
  Duration until_next_ = Duration::max();
};

}  // namespace berth::live
