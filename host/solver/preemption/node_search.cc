#include "host/solver/preemption/node_search.h"

#include "host/solver/preemption/resource_trial.h"

namespace berth {

NodeSearch::NodeSearch(const Attempt& attempt, std::span<const EvictionCost> floors, const Candidate& best)
    : attempt_(attempt),
      floors_(floors),
      tie_breaks_(attempt.context.queue.tables().column(kTieBreakColumn)),
      priority_(attempt.pod.pod_template->priority),
      allowed_(attempt.context.state.budgets().allowed()),
      evictions_only_help_(
          attempt.nominees.empty() &&
          host_filter_traits(*attempt.pod.pod_template)
              .value_or(FilterTraits{.evictions_only_help = true})
              .evictions_only_help &&
          attempt.profile().custom.empty() && attempt.pod.spec().host_ports.empty() &&
          std::ranges::none_of(attempt.pod.spec().pod_affinity,
                               [](const AffinityTerm& term) { return term.required() && !term.repels; })),
      fit_(slice(attempt.context.queue.tables().asks, attempt.shape().fit)),
      trial_(attempt),
      best_(best) {}

void NodeSearch::weigh(NodeId node, PotentialVictims& victims) {
  if (victims.lowest_priority() >= priority_) return;
  if (best_.cost.starts_with_priority() && victims.lowest_priority() > best_.cost.top_priority) return;
  if (victims.has_gang_members()) {
    if (!among_gangs_) among_gangs_.emplace(attempt_);
    const std::optional<Eviction> eviction = among_gangs_->choose(node, victims, trial_);
    if (eviction && !eviction->victims.empty()) best_ = std::min(best_, at(node, eviction->cost()));
    return;
  }
  // If the non-violating victims are not enough, a budget is violated, which cannot beat a node where none is.
  if (lacks_only_resources(node) && (try_non_violating(node, victims) || best_.cost.violations == 0)) return;
  trial_.start(node);
  const std::span<const PodInfo> candidates = victims.below(priority_);
  if (const std::optional<VictimChoice> choice = choose_victims(trial_, candidates, allowed_))
    offer(node, *choice, candidates);
}

bool NodeSearch::lacks_only_resources(NodeId node) {
  return evictions_only_help_ && trial_.is_eligible(node) &&
         (attempt_.rejected == nullptr || !attempt_.rejected->rejects(node)) &&
         (attempt_.counts == nullptr || attempt_.counts->admits(node));
}

/// Every potential victim is reprieved that stands before the shortest tail of non-violating victims which makes room.
/// So only that tail need be tried, and its first pod is the top victim. False if no tail makes room.
bool NodeSearch::try_non_violating(NodeId node, PotentialVictims& victims) {
  const Tables& tables = attempt_.context.queue.tables();
  const std::span<const PotentialVictims::NonViolatingVictim> non_violating =
      victims.non_violating_below(priority_, allowed_);
  std::size_t length = 0;
  std::int32_t fewest = 1;
  for (const Ask& ask : fit_) {
    const std::int64_t lacking = ask.amount - tables.column(ask.free)[node];
    if (lacking <= 0) continue;
    std::size_t taken = 0;
    std::int64_t largest = 0;
    for (std::int64_t freed = 0; freed < lacking;) {
      if (++taken > non_violating.size()) return false;
      const std::int64_t amount = victims.takes(non_violating[non_violating.size() - taken], ask.free);
      freed += amount;
      largest = std::max(largest, amount);
    }
    if (taken <= length) continue;
    // No victim stands before the longest tail, so its largest pod bounds their number.
    length = taken;
    fewest = static_cast<std::int32_t>(ScalarMath::quotient(lacking - 1, largest) + 1);
  }
  if (length == 0) return true;
  const std::span<const PotentialVictims::NonViolatingVictim> tail = non_violating.last(length);
  EvictionCost least;
  least.add_victims(tail.front().priority, tail.front().started);
  least.add_victims(tail.back().priority, 0, fewest - 1);
  if (least > best_.cost) return true;

  ResourceTrial trial{&victims};
  for (const Ask& ask : fit_) {
    // What is not lacking with every potential victim there cannot come to be.
    if (const std::int64_t lacking = ask.amount - tables.column(ask.free)[node]; lacking > 0)
      trial.needs.push_back({ask.free, lacking});
  }
  offer(node, choose_victims(trial, tail, allowed_).value(), tail);
  return true;
}

template <class PodInfos>
void NodeSearch::offer(NodeId node, const VictimChoice& choice, const PodInfos& candidates) {
  if (!choice.victims.empty()) best_ = std::min(best_, at(node, cost_of(choice, candidates)));
}

}  // namespace berth
