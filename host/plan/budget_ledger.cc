#include "host/plan/budget_ledger.h"

#include <fmt/format.h>

namespace berth::plan {
namespace {

bool is_healthy(const Pod& pod) { return pod.health == Health::kReady && pod.is_active(); }

/// The replicas that the pods' controllers want. Nothing if one of them has no scale.
std::optional<std::int64_t> scale_of(std::span<const Pod* const> pods, const control::WorkloadIndex& workloads) {
  absl::flat_hash_set<const Workload*> counted_owners;
  std::int64_t scale = 0;
  for (const Pod* pod : pods) {
    const OwnerKind kind = pod->pod_template->owner.kind;
    if (kind == OwnerKind::kDaemonSet || kind == OwnerKind::kJob) return std::nullopt;
    if (kind == OwnerKind::kNone) continue;
    const Workload* top = workloads.top_of(*pod);
    if (top == nullptr) {
      // The input leaves the owner out, so it is taken to have the pods that it wants.
      scale += pod->is_active() ? 1 : 0;
    } else if (counted_owners.insert(top).second) {
      scale += top->replicas;
    }
  }
  return scale;
}

}  // namespace

BudgetLedger::BudgetLedger(const Cluster& cluster, const control::WorkloadIndex& workloads)
    : budgets_(cluster.budgets), index_(std::make_shared<Budgets>(cluster.budgets)) {
  std::vector<std::vector<const Pod*>> guarded(budgets_.size());
  for (const Pod& pod : cluster.pods) {
    if (pod.pod_template->refusal) continue;
    for (const std::int32_t budget : index_->guarding(pod)) guarded[budget].push_back(&pod);
  }
  for (const DisruptionBudget& budget : budgets_) {
    const std::vector<const Pod*>& pods = guarded[accounts_.size()];
    // What-if flags outdate a status.
    if (!budget.status || std::ranges::any_of(pods, &Pod::is_what_if)) {
      accounts_.push_back(compute(budget, pods, workloads));
      continue;
    }
    const auto [healthy, desired, has_failed] = *budget.status;
    const std::int64_t lack = std::min<std::int64_t>(std::int64_t{healthy} - desired, 0);
    accounts_.push_back(
        {healthy, desired, budget.disruptions_allowed > 0 ? budget.disruptions_allowed : lack, !has_failed});
  }
}

BudgetLedger::Account BudgetLedger::compute(const DisruptionBudget& budget, std::span<const Pod* const> pods,
                                            const control::WorkloadIndex& workloads) {
  Account account{std::ranges::count_if(pods, [](const Pod* pod) { return pod->holds_node() && is_healthy(*pod); })};
  const bool needs_scale = budget.max_unavailable || (budget.min_available && budget.min_available->is_percent);
  const std::int64_t expected =
      needs_scale ? scale_of(pods, workloads).value_or(0)
      : budget.min_available
          ? std::ranges::count_if(pods, [](const Pod* pod) { return !(pod->finished && pod->is_what_if); })
          : 0;
  if (budget.min_available) account.desired = budget.min_available->rounded_up(expected);
  if (budget.max_unavailable)
    account.desired = std::max<std::int64_t>(expected - budget.max_unavailable->rounded_up(expected), 0);
  account.allowed = account.healthy - account.desired;
  account.is_computable = expected > 0;
  return account;
}

std::string BudgetLedger::refusal(const Pod& pod) const {
  if (pod.health == Health::kStarting || pod.terminating) return "";
  const auto guards = index_->guarding(pod);
  if (guards.empty()) return "";
  if (guards.size() > 1) {
    return "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support";
  }
  const DisruptionBudget& budget = budgets_[guards.front()];
  const auto [healthy, desired, allowed, is_computable] = accounts_[guards.front()];
  if (!is_healthy(pod) && (budget.always_lets_unhealthy_go || (healthy >= desired && desired > 0))) return "";
  if (!is_computable) {
    return fmt::format("The disruption budget {} allows no disruption, as it cannot tell how many pods to expect",
                       budget.name.text());
  }
  return allowed > 0 ? ""
                     : fmt::format("The disruption budget {} needs {} healthy pods and has {} currently",
                                   budget.name.text(), desired, healthy);
}

void BudgetLedger::count(const Pod& pod, int pods) {
  if (!is_healthy(pod)) return;
  for (const std::int32_t budget : index_->guarding(pod)) {
    accounts_[budget].healthy += pods;
    accounts_[budget].allowed += pods;
  }
}

Symbol BudgetLedger::budget_of(const Pod& pod) const {
  const auto guards = index_->guarding(pod);
  return guards.empty() ? Symbol() : budgets_[guards.front()].name;
}

}  // namespace berth::plan
