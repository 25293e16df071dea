#pragma once

#include <memory>
#include <optional>

#include "host/live/cache.h"

namespace berth::live {

/// A pod that is berth's to schedule, from when it is first seen until the watch shows it bound or gone.
/// Replies may come after that, so callbacks hold it weakly.
struct Pending : std::enable_shared_from_this<Pending> {
  Pending(CachedPod& of, std::uint64_t number, Time seen) : cached(of), arrival(number), received(seen) {}

  const Pod& pod() const { return cached.pod; }

  CachedPod& cached;
  const std::uint64_t arrival;  ///< Orders pods that are otherwise equal.
  Time received;  ///< When its watch event came, or the last that changed it before it was tried, as by lifting a gate.
  Time last_tried;
  int attempts = 0;
  std::optional<Time> gang_deadline;  ///< When its gang, which is stuck half bound, is to be released.
};

}  // namespace berth::live
