#pragma once

#include "host/solver/preemption/pod_info.h"

namespace berth {

/// The pods that could be evicted from one node, the most important first.
class PotentialVictims {
 public:
  /// A potential victim that no budget protects. A few of them fit in a cache line.
  struct NonViolatingVictim {
    std::int64_t cpu;
    std::int64_t memory;
    std::int64_t started;
    std::int32_t priority;
    std::int32_t place;  ///< Among all the potential victims.

    static std::span<const std::int32_t> budgets() { return {}; }
  };

  /// Pods that this solve has placed are left out: only a gang's could have a low enough priority, and a gang must
  /// not be split. False if there were any.
  bool list(ClusterState& state, NodeId node);
  /// One of the potential victims' budgets has changed.
  void forget_non_violating() { listed_above_ = INT32_MAX; }

  std::span<const PodInfo> all() const { return pods_; }
  std::span<const PodInfo> below(std::int32_t priority) const;
  /// Those of them whose eviction would violate no budget.
  std::span<const NonViolatingVictim> non_violating_below(std::int32_t priority,
                                                          std::span<const std::int32_t> allowed) {
    if (priority <= listed_above_ || priority > listed_up_to_) list_non_violating(priority, allowed);
    return non_violating_;
  }
  std::int64_t takes(const NonViolatingVictim& victim, Column free) const {
    return free == free_column(kCpu)      ? victim.cpu
           : free == free_column(kMemory) ? victim.memory
                                          : pods_[victim.place].takes(free);
  }
  void prefetch_least_important() const {
    for (std::size_t back = 1; back <= std::min<std::size_t>(non_violating_.size(), 6); back += 2) {
      __builtin_prefetch(&non_violating_[non_violating_.size() - back]);
    }
  }

  /// Then the shortcuts that know only single pods do not hold.
  bool has_gang_members() const { return has_gang_members_; }
  /// The highest priority there is, if there are no potential victims.
  std::int32_t lowest_priority() const { return lowest_priority_; }

 private:
  void list_non_violating(std::int32_t priority, std::span<const std::int32_t> allowed);

  std::vector<PodInfo> pods_;
  std::vector<NonViolatingVictim> non_violating_;
  std::int32_t lowest_priority_ = INT32_MAX;
  bool has_gang_members_ = false;
  // The priorities for which the non-violating victims hold.
  std::int32_t listed_above_ = INT32_MAX;
  std::int32_t listed_up_to_ = INT32_MAX;
};

}  // namespace berth
