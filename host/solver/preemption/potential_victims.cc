#include "host/solver/preemption/potential_victims.h"

#include "host/rules/victims.h"

namespace berth {

void PotentialVictims::sort() {
  has_gang_members_ = false;
  for (PodInfo& each : pods_) {
    each.started = each.pod->started;
    has_gang_members_ |= each.is_in_gang;
  }
  const auto goes_first = [](const PodInfo& a, const PodInfo& b) {
    return a.priority != b.priority ? a.priority > b.priority : is_more_important(*a.pod, *b.pod);
  };
  if (!std::ranges::is_sorted(pods_, goes_first)) std::ranges::sort(pods_, goes_first);
  lowest_priority_ = pods_.empty() ? INT32_MAX : pods_.back().priority;
  forget_order();
}

std::span<const PodInfo> PotentialVictims::below(std::int32_t priority) const {
  return {std::ranges::partition_point(pods_, [&](const PodInfo& each) { return each.priority >= priority; }),
          pods_.end()};
}

void PotentialVictims::list_briefs(std::int32_t priority, std::span<const std::int32_t> allowed) {
  const std::span<const PodInfo> lower = below(priority);
  const std::int32_t first = next_id(pods_) - next_id(lower);
  listed_above_ = lower.empty() ? INT32_MIN : lower.front().priority;
  listed_up_to_ = first == 0 ? INT32_MAX : pods_[first - 1].priority;
  briefs_.clear();
  briefs_.reserve(lower.size());
  const auto add = [&](std::int32_t place, bool violates) {
    const PodInfo& each = lower[place];
    briefs_.push_back({each.takes(free_column(kCpu)), each.takes(free_column(kMemory)), each.started, each.priority,
                       first + place, violates});
  };
  const auto violating = find_violating(lower, allowed);
  for (const std::int32_t place : violating) add(place, true);
  for (std::int32_t place = 0; place < next_id(lower); ++place) {
    if (!std::ranges::binary_search(violating, place)) add(place, false);
  }
}

}  // namespace berth
