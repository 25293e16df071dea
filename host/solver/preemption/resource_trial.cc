#include "host/solver/preemption/resource_trial.h"

namespace berth {

ResourceTrial::ResourceTrial(const PotentialVictims& victims, std::span<const Brief> reprieve_order,
                             const Brackets& brackets, const Tables& tables, NodeId node)
    : victims_(victims), order_(reprieve_order) {
  for (const auto& [column, least, most] : brackets) {
    const std::int64_t free = tables.column(column)[node];
    if (!has_room(free, most)) smallest_.push_back({column, least - free, most - free});
  }
}

/// How many of the last victims make room together, or more than there are. All before them are reprieved, and the
/// first of them is not.
std::size_t ResourceTrial::shortest_tail(const Needs& needs, std::int64_t Need::*lacking) const {
  std::size_t length = 0;
  for (const Need& need : needs) {
    std::size_t taken = 0;
    for (std::int64_t left = need.*lacking; left > 0 && ++taken <= order_.size();)
      left -= victims_.takes(order_[order_.size() - taken], need.column);
    length = std::max(length, taken);
  }
  return length;
}

EvictionCost ResourceTrial::rough_floor() const {
  const std::size_t shortest = std::max<std::size_t>(shortest_tail(smallest_, &Need::lacking), 1);
  if (smallest_.empty() || shortest > order_.size()) return EvictionCost::never();
  const Brief& top = order_[order_.size() - shortest];
  if (top.violates) return {.violations = 1, .top_priority = INT32_MIN};

  // The largest pod that could go bounds the number that must.
  const auto longest = order_.last(std::min(shortest_tail(smallest_, &Need::most_lacking), order_.size()));
  std::int64_t fewest = 1;
  for (const Need& need : smallest_) {
    std::int64_t largest = 1;
    for (const Brief& each : longest) largest = std::max(largest, victims_.takes(each, need.column));
    if (need.lacking > largest) fewest = std::max(fewest, ScalarMath::quotient(need.lacking - 1, largest) + 1);
  }
  EvictionCost least;
  least.add_victims(top.priority, top.started);
  least.add_victims(order_.back().priority, 0, static_cast<std::int32_t>(fewest - 1));
  return least;
}

EvictionCost ResourceTrial::floor() { return least_from(smallest_); }

/// A request's victims are also those of any larger one that fits in the room they leave. So it is enough to try the
/// smallest request, and then those just too large for its victims, and so on.
EvictionCost ResourceTrial::least_from(const Needs& request) {
  if (--tries_left_ < 0) return rough_floor();
  const std::size_t length = shortest_tail(request, &Need::lacking);
  if (length > order_.size()) return EvictionCost::never();
  const std::span<const Brief> tail = order_.last(length);
  needs_ = request;
  VictimChoice choice = choose_victims(*this, tail, {}).value();
  for (const std::int32_t place : choice.victims) choice.violations += tail[place].violates ? 1 : 0;
  if (choice.violations > 0)
    std::ranges::sort(choice.victims, {}, [&](std::int32_t place) -> std::int32_t { return tail[place].place; });
  EvictionCost least = tail.empty() ? EvictionCost::never() : cost_of(choice, tail);

  const Needs after = needs_;
  for (std::size_t index = 0; index < request.size(); ++index) {
    const std::int64_t lacking = request[index].lacking + 1 - after[index].lacking;
    if (lacking > request[index].most_lacking) continue;
    Needs larger = request;
    larger[index].lacking = lacking;
    least = std::min(least, least_from(larger));
  }
  return least;
}

}  // namespace berth
