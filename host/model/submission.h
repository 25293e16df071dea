#pragma once

#include <cstdint>
#include <limits>

#include "host/base/symbol_map.h"

namespace berth {

/// A time that never comes, and a limit that is never reached.
inline constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

inline const Symbol kQueueNameLabel{"kueue.x-k8s.io/queue-name"};
inline const Symbol kQueuePriorityLabel{"kueue.x-k8s.io/priority-class"};
inline const Symbol kTimeLimitLabel{"kueue.x-k8s.io/max-exec-time-seconds"};
inline const Symbol kPodGroupLabel{"kueue.x-k8s.io/pod-group-name"};

/// What a Job, or another object that makes pods, or a pod asks of Kueue's queues.
struct Submission {
  Symbol local_queue;
  Symbol priority_class;  ///< A WorkloadPriorityClass.
  std::int64_t limit_seconds = kNever;
  Symbol unmodelled_field;
  /// In seconds since 1970, when the Job controller fails a Job that has started, for its activeDeadlineSeconds.
  std::int64_t fails_at = kNever;

  static Submission of(const Labels& labels);
  /// Takes from an inner object, such as a Job's pod, what this one leaves open.
  void fill_from(const Submission& inner);
};

}  // namespace berth
