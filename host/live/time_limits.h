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
  Duration until_next() const { return until_next_; }

 private:
  Cache& cache_;
  Writer& writer_;
  absl::flat_hash_set<std::string> asked_;  ///< The paths of what is overdue, and has been written to.
  Duration until_next_ = Duration::max();
};

}  // namespace berth::live
