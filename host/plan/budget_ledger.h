#pragma once

#include "host/control/workload_index.h"
#include "host/encode/budgets.h"

namespace berth::plan {

/// The Eviction API and the disruption controller, through the course of a drain.
class BudgetLedger {
 public:
  /// Computes the status of each budget that has none.
  BudgetLedger(const Cluster& cluster, const control::WorkloadIndex& workloads);

  /// Why the running pod may not be evicted now. Empty if it may.
  std::string refusal(const Pod& pod) const;
  /// A pod like this one has left or, with 1, has become ready.
  void count(const Pod& pod, int pods);
  /// The name of a budget that guards the pod, if any does.
  Symbol budget_of(const Pod& pod) const;

 private:
  struct Account {
    std::int64_t healthy = 0;
    std::int64_t desired = 0;
    std::int64_t allowed = 0;  ///< Below 0 while pods are lacking.
    bool is_computable = true;
  };

  static Account compute(const DisruptionBudget& budget, std::span<const Pod* const> pods,
                         const control::WorkloadIndex& workloads);

  std::span<const DisruptionBudget> budgets_;
  std::shared_ptr<const Budgets> index_;  ///< Shared, so that a search can copy the ledger for each trial.
  std::vector<Account> accounts_;
};

}  // namespace berth::plan
