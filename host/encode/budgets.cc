#include "host/encode/budgets.h"

#include "host/encode/ids.h"

namespace berth {

Budgets::Budgets(std::vector<DisruptionBudget> budgets) : budgets_(std::move(budgets)) {
  for (const DisruptionBudget& budget : budgets_) {
    index_.add_selector(next_id(allowed_), {{budget.name_space}, std::nullopt, budget.selector});
    allowed_.push_back(budget.disruptions_allowed);
  }
}

SelectorIndex::Ids Budgets::select(const Pod& pod, bool (DisruptionBudget::*applies)(const Pod&) const) const {
  SelectorIndex::Ids found;
  for (const std::int32_t id : index_.selectors_for(pod.pod_template->name_space, pod.pod_template->labels)) {
    if ((budgets_[id].*applies)(pod)) found.push_back(id);
  }
  return found;
}

}  // namespace berth
