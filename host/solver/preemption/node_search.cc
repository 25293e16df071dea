#include "host/solver/preemption/node_search.h"

#include "host/solver/preemption/spare_trial.h"

namespace berth {

NodeSearch::NodeSearch(const Attempt& attempt, std::span<const EvictionCost> floors, const Candidate& best)
    : attempt_(attempt),
      floors_(floors),
      tie_breaks_(attempt.context.queue.tables().column(kTieBreakColumn)),
      priority_(attempt.pod.from->priority),
      allowed_(attempt.context.state.budgets().allowed()),
      evictions_only_help_(
          attempt.nominees.empty() && attempt.profile().custom.empty() && attempt.pod.spec().host_ports.empty() &&
          std::ranges::none_of(attempt.pod.spec().pod_affinity,
                               [](const AffinityTerm& term) { return term.required() && !term.repels; })),
      fit_(slice(attempt.context.queue.tables().asks, attempt.shape().fit)),
      trial_(attempt),
      best_(best) {}

void NodeSearch::weigh(NodeId node, Roster& roster) {
  if (roster.lowest_priority() >= priority_) return;
  if (best_.cost.violations == 0 && roster.lowest_priority() > best_.cost.top_priority) return;
  // If the spares are not enough, a budget is violated, which cannot beat a node where none is.
  if (lacks_only_resources(node) && (try_spares(node, roster) || best_.cost.violations == 0)) return;
  trial_.start(node);
  const std::span<const Tenant> tenants = roster.below(priority_);
  if (const std::optional<VictimChoice> choice = choose_victims(trial_, tenants, allowed_))
    offer(node, *choice, tenants);
}

bool NodeSearch::lacks_only_resources(NodeId node) {
  const auto bars_it = [node](const VolumeFilters::Bar& bar) { return contains(bar.nodes.data(), node); };
  return evictions_only_help_ && trial_.is_eligible(node) && std::ranges::none_of(attempt_.bars, bars_it) &&
         (attempt_.counts == nullptr || attempt_.counts->admits(node));
}

/// Every tenant is reprieved that stands before the shortest tail of spares which makes room. So only
/// that tail need be tried, and its first pod is the top victim. False if no tail makes room.
bool NodeSearch::try_spares(NodeId node, Roster& roster) {
  const Tables& tables = attempt_.context.queue.tables();
  const std::span<const Roster::Spare> spares = roster.spares_below(priority_, allowed_);
  std::size_t length = 0;
  std::int32_t fewest = 1;
  for (const Ask& ask : fit_) {
    const std::int64_t lacking = ask.amount - tables.column(ask.free)[node];
    if (lacking <= 0) continue;
    std::size_t taken = 0;
    std::int64_t largest = 0;
    for (std::int64_t freed = 0; freed < lacking;) {
      if (++taken > spares.size()) return false;
      const std::int64_t amount = roster.takes(spares[spares.size() - taken], ask.free);
      freed += amount;
      largest = std::max(largest, amount);
    }
    if (taken <= length) continue;
    // No victim stands before the longest tail, so its largest pod bounds their number.
    length = taken;
    fewest = static_cast<std::int32_t>(ScalarMath::quotient(lacking - 1, largest) + 1);
  }
  if (length == 0) return true;
  const std::span<const Roster::Spare> tail = spares.last(length);
  EvictionCost least;
  least.add_victims(tail.front().priority, tail.front().started);
  least.add_victims(tail.back().priority, 0, fewest - 1);
  if (least > best_.cost) return true;

  SpareTrial trial{&roster};
  for (const Ask& ask : fit_) {
    // What is not lacking with every tenant there cannot come to be.
    if (const std::int64_t lacking = ask.amount - tables.column(ask.free)[node]; lacking > 0)
      trial.needs.push_back({ask.free, lacking});
  }
  offer(node, choose_victims(trial, tail, allowed_).value(), tail);
  return true;
}

template <class Tenants>
void NodeSearch::offer(NodeId node, const VictimChoice& choice, const Tenants& tenants) {
  if (!choice.victims.empty()) best_ = std::min(best_, at(node, cost_of(choice, tenants)));
}

}  // namespace berth
