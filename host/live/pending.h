#pragma once

#include <absl/container/flat_hash_map.h>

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
  bool has_failed = false;            ///< Its last attempt found no node.
  ResourceList requests;              ///< Set while it is parked.
  Symbol flavors;                     ///< In which it was last admitted.
  std::optional<Time> gang_deadline;  ///< When its gang, which is stuck half bound, is to be released.
};

class PendingPods {
 public:
  Pending& add(CachedPod& pod, Time received) {
    return *(pods_[&pod] = std::make_shared<Pending>(pod, ++arrivals_, received));
  }
  Pending* find(const CachedPod& pod) const {
    const auto found = pods_.find(&pod);
    return found != pods_.end() ? found->second.get() : nullptr;
  }
  void erase(const CachedPod& pod) { pods_.erase(&pod); }

 private:
  absl::flat_hash_map<const CachedPod*, std::shared_ptr<Pending>> pods_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace berth::live
