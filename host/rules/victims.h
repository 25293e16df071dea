// DefaultPreemption's choices: which pods go from a node, and from which node.
#pragma once

#include <functional>

#include "host/model/decision.h"
#include "host/model/disruption_budget.h"
#include "host/model/gang.h"
#include "host/model/scheduler_config.h"

namespace berth {

/// By priority, then by start time, then by name.
bool is_more_important(const Pod& a, const Pod& b);

/// What evicting a node's victims would cost. Less is better, and a tie goes to the first name.
struct EvictionCost {
  std::int32_t violations = 0;
  std::int32_t gangs_past_one = 0;  ///< Breaking one gang is better than breaking two, whatever their priorities.
  std::int32_t top_priority = 0;
  bool breaks_a_gang = false;
  std::int64_t priority_sum = 0;
  std::int32_t victims = 0;
  std::int64_t top_age = 0;  ///< Of the most important victim: its start time, negated.

  /// More than any eviction costs.
  static constexpr EvictionCost never() { return {.violations = INT32_MAX}; }

  /// Then only a node with victims of no higher priority can cost less.
  bool starts_with_priority() const { return violations == 0 && gangs_past_one == 0; }

  /// The most important first.
  void add_victims(std::int32_t priority, std::int64_t started, std::int32_t count = 1) {
    if (victims == 0) {
      top_priority = priority;
      top_age = -started;
    }
    priority_sum += count * (std::int64_t{priority} - INT32_MIN);
    victims += count;
  }

  auto operator<=>(const EvictionCost&) const = default;
};

struct VictimChoice {
  absl::InlinedVector<std::int32_t, 8> victims;  ///< Places among the potential victims, in order.
  std::int32_t violations = 0;
};

template <class PodInfo>
EvictionCost cost_of(const VictimChoice& choice, std::span<const PodInfo> potential_victims) {
  EvictionCost cost{choice.violations};
  for (const std::int32_t place : choice.victims)
    cost.add_victims(potential_victims[place].priority, potential_victims[place].started);
  return cost;
}

/// The places of the potential victims that would overdraw a budget, were all to go in turn. Each potential victim has
/// `budgets()`, which gives places in `allowed`.
template <class PodInfo>
absl::InlinedVector<std::int32_t, 16> find_violating(std::span<const PodInfo> potential_victims,
                                                     std::span<const std::int32_t> allowed) {
  absl::InlinedVector<std::int32_t, 16> spent;
  absl::InlinedVector<std::int32_t, 16> violating;
  for (std::int32_t place = 0; place < std::ssize(potential_victims); ++place) {
    bool violates = false;
    for (const std::int32_t budget : potential_victims[place].budgets()) {
      spent.push_back(budget);
      violates |= std::ranges::count(spent, budget) > allowed[budget];
    }
    if (violates) violating.push_back(place);
  }
  return violating;
}

/// Takes every potential victim off the node, and puts back as many as the pod can bear. Nothing if it does not
/// fit even without them, and they are then left off.
///
/// `potential victims` are the pods of lower priority, the most important first.
/// `trial` has `move(potential victim, 1 or -1)` and `passes()`.
template <class Trial, class PodInfo>
std::optional<VictimChoice> choose_victims(Trial& trial, std::span<const PodInfo> potential_victims,
                                           std::span<const std::int32_t> allowed) {
  for (const PodInfo& info : potential_victims) trial.move(info, -1);
  if (!trial.passes()) return std::nullopt;

  const auto violating = find_violating(potential_victims, allowed);
  VictimChoice choice;
  const auto reprieve = [&](std::int32_t place) {
    trial.move(potential_victims[place], 1);
    if (trial.passes()) return;
    trial.move(potential_victims[place], -1);
    choice.victims.push_back(place);
  };
  for (const std::int32_t place : violating) reprieve(place);
  choice.violations = static_cast<std::int32_t>(choice.victims.size());
  for (std::int32_t place = 0; place < std::ssize(potential_victims); ++place) {
    if (violating.empty() || !std::ranges::binary_search(violating, place)) reprieve(place);
  }
  if (choice.violations > 0) std::ranges::sort(choice.victims);
  return choice;
}

struct Eviction {
  const Node* node;
  std::vector<const Pod*> potential_victims;  ///< Those of lower priority, the most important first.
  std::vector<const Pod*> victims;            ///< Some of them, in the same order.
  std::int32_t violations = 0;
  std::int32_t broken_gangs = 0;
  std::vector<GangMember> other_members;  ///< Of those gangs. They go too, wherever they are.

  EvictionCost cost() const;
};

/// Whether the pod is one that an earlier preemption is evicting, in favour of one of this priority.
bool is_making_way(const Pod& pod, std::int32_t priority);

/// The cheapest of the evictions that the extenders accept, if any. `review` tests and completes one whose victims an
/// extender may have changed.
std::optional<Eviction> choose_eviction(const Pod& pod, std::vector<Eviction> candidates, const SchedulerConfig& config,
                                        const std::function<bool(Eviction&)>& review);

}  // namespace berth
