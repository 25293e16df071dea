#include "host/solver/preemption/potential_victims.h"

namespace berth {

bool PotentialVictims::list(ClusterState& state, NodeId node) {
  pods_.clear();
  bool is_complete = true;
  state.pods().for_each_on(node, [&](PodId id, const BoundPod& each) {
    const bool is_new = each.placed_in_solve == state.solve_number();
    is_complete &= !is_new;
    if (!is_new) pods_.emplace_back(*each.pod, id, state.footprint(*each.pod), state);
  });
  std::ranges::sort(pods_, [](const PodInfo& a, const PodInfo& b) { return is_more_important(*a.pod, *b.pod); });
  lowest_priority_ = pods_.empty() ? INT32_MAX : pods_.back().priority;
  has_gang_members_ =
      std::ranges::any_of(pods_, [](const PodInfo& each) { return !each.pod->pod_template->gang.empty(); });
  forget_non_violating();
  return is_complete;
}

std::span<const PodInfo> PotentialVictims::below(std::int32_t priority) const {
  return {std::ranges::partition_point(pods_, [&](const PodInfo& each) { return each.priority >= priority; }),
          pods_.end()};
}

void PotentialVictims::list_non_violating(std::int32_t priority, std::span<const std::int32_t> allowed) {
  const std::span<const PodInfo> lower = below(priority);
  const std::int32_t first = next_id(pods_) - next_id(lower);
  listed_above_ = lower.empty() ? INT32_MIN : lower.front().priority;
  listed_up_to_ = first == 0 ? INT32_MAX : pods_[first - 1].priority;
  non_violating_.clear();
  const auto violating = find_violating(lower, allowed);
  for (std::int32_t place = 0; place < next_id(lower); ++place) {
    if (std::ranges::binary_search(violating, place)) continue;
    const PodInfo& each = lower[place];
    non_violating_.push_back(
        {each.takes(free_column(kCpu)), each.takes(free_column(kMemory)), each.started, each.priority, first + place});
  }
}

}  // namespace berth
