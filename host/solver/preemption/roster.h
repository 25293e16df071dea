#pragma once

#include "host/solver/preemption/tenant.h"

namespace berth {

/// The pods that could be evicted from one node, the most important first.
class Roster {
 public:
  /// A tenant that no budget protects. A few of them fit in a cache line.
  struct Spare {
    std::int64_t cpu;
    std::int64_t memory;
    std::int64_t started;
    std::int32_t priority;
    std::int32_t place;  ///< Among all the tenants.

    static std::span<const std::int32_t> budgets() { return {}; }
  };

  /// Pods that this queue has placed are left out: only a gang's could have a low enough priority,
  /// and a gang must not be split.
  void list(ClusterState& state, NodeId node);
  /// One of the tenants' budgets has changed.
  void forget_spares() { spares_above_ = INT32_MAX; }

  std::span<const Tenant> all() const { return tenants_; }
  std::span<const Tenant> below(std::int32_t priority) const;
  /// Those of them whose eviction would violate no budget.
  std::span<const Spare> spares_below(std::int32_t priority, std::span<const std::int32_t> allowed) {
    if (priority <= spares_above_ || priority > spares_up_to_) list_spares(priority, allowed);
    return spares_;
  }
  std::int64_t takes(const Spare& spare, Column free) const {
    return free == free_column(kCpu)      ? spare.cpu
           : free == free_column(kMemory) ? spare.memory
                                          : tenants_[spare.place].takes(free);
  }
  void prefetch_last_spares() const {
    for (std::size_t back = 1; back <= std::min<std::size_t>(spares_.size(), 6); back += 2) {
      __builtin_prefetch(&spares_[spares_.size() - back]);
    }
  }

  /// The highest priority there is, if there are no tenants.
  std::int32_t lowest_priority() const { return lowest_priority_; }

 private:
  void list_spares(std::int32_t priority, std::span<const std::int32_t> allowed);

  std::vector<Tenant> tenants_;
  std::vector<Spare> spares_;
  std::int32_t lowest_priority_ = INT32_MAX;
  // The priorities for which the spares hold.
  std::int32_t spares_above_ = INT32_MAX;
  std::int32_t spares_up_to_ = INT32_MAX;
};

}  // namespace berth
