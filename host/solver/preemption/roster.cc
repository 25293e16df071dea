#include "host/solver/preemption/roster.h"

namespace berth {

void Roster::list(ClusterState& state, NodeId node) {
  tenants_.clear();
  state.for_each_earlier_pod(
      node, [&](PodId id, const Pod& pod) { tenants_.emplace_back(pod, id, state.footprint(pod), state); });
  std::ranges::sort(tenants_, [](const Tenant& a, const Tenant& b) { return is_more_important(*a.pod, *b.pod); });
  lowest_priority_ = tenants_.empty() ? INT32_MAX : tenants_.back().priority;
  forget_spares();
}

std::span<const Tenant> Roster::below(std::int32_t priority) const {
  return {std::ranges::partition_point(tenants_, [&](const Tenant& each) { return each.priority >= priority; }),
          tenants_.end()};
}

void Roster::list_spares(std::int32_t priority, std::span<const std::int32_t> allowed) {
  const std::span<const Tenant> lower = below(priority);
  const std::int32_t first = next_id(tenants_) - next_id(lower);
  spares_above_ = lower.empty() ? INT32_MIN : lower.front().priority;
  spares_up_to_ = first == 0 ? INT32_MAX : tenants_[first - 1].priority;
  spares_.clear();
  const auto violating = find_violating(lower, allowed);
  for (std::int32_t place = 0; place < next_id(lower); ++place) {
    if (std::ranges::binary_search(violating, place)) continue;
    const Tenant& each = lower[place];
    spares_.push_back(
        {each.takes(free_column(kCpu)), each.takes(free_column(kMemory)), each.started, each.priority, first + place});
  }
}

}  // namespace berth
