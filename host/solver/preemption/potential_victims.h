#pragma once

#include "host/solver/preemption/pod_info.h"

namespace berth {

/// The pods that could be evicted from one node, the most important first.
class PotentialVictims {
 public:
  /// What a trial of resources alone needs of one. Trying is quicker for their lying close.
  struct Brief {
    std::int64_t cpu;
    std::int64_t memory;
    std::int64_t started;
    std::int32_t priority;
    std::int32_t place : 31;  ///< Among all the potential victims.
    bool violates : 1;        ///< Its eviction would overdraw a budget.

    static std::span<const std::int32_t> budgets() { return {}; }
  };

  /// Call sort() after either, and whenever a start time may have changed.
  const PodInfo& add(PodInfo info) { return pods_.emplace_back(std::move(info)); }
  void remove(const PodInfo& info) { pods_.erase(pods_.begin() + (&info - pods_.data())); }
  void sort();
  /// One of the potential victims' budgets has changed.
  void forget_order() { listed_above_ = INT32_MAX; }

  std::span<const PodInfo> all() const { return pods_; }
  std::span<const PodInfo> below(std::int32_t priority) const;
  /// The same in the order in which they are reprieved, which starts with those that violate a budget.
  std::span<const Brief> reprieve_order(std::int32_t priority, std::span<const std::int32_t> allowed) {
    if (priority <= listed_above_ || priority > listed_up_to_) list_briefs(priority, allowed);
    return briefs_;
  }
  std::int64_t takes(const Brief& victim, Column free) const {
    return free == free_column(kCpu)      ? victim.cpu
           : free == free_column(kMemory) ? victim.memory
                                          : pods_[victim.place].takes(free);
  }

  /// Then the shortcuts that know only single pods do not hold.
  bool has_gang_members() const { return has_gang_members_; }
  /// The highest priority there is, if there are no potential victims.
  std::int32_t lowest_priority() const { return lowest_priority_; }

 private:
  void list_briefs(std::int32_t priority, std::span<const std::int32_t> allowed);

  std::vector<PodInfo> pods_;
  std::vector<Brief> briefs_;
  std::int32_t lowest_priority_ = INT32_MAX;
  bool has_gang_members_ = false;
  // The priorities for which the briefs hold.
  std::int32_t listed_above_ = INT32_MAX;
  std::int32_t listed_up_to_ = INT32_MAX;
};

}  // namespace berth
