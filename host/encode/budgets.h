#pragma once

#include "host/encode/pods/selector_index.h"
#include "host/rules/victims.h"

namespace berth {

/// The disruption budgets, and how much of each is left.
class Budgets {
 public:
  explicit Budgets(std::vector<DisruptionBudget> budgets);

  SelectorIndex::Ids covering(const Pod& pod) const { return select(pod, &DisruptionBudget::covers); }
  SelectorIndex::Ids guarding(const Pod& pod) const { return select(pod, &DisruptionBudget::guards); }
  std::span<const std::int32_t> allowed() const { return allowed_; }
  void add_allowed(std::int32_t budget, std::int32_t disruptions) { allowed_[budget] += disruptions; }

 private:
  SelectorIndex::Ids select(const Pod& pod, bool (DisruptionBudget::*applies)(const Pod&) const) const;

  std::vector<DisruptionBudget> budgets_;
  std::vector<std::int32_t> allowed_;
  SelectorIndex index_;
};

}  // namespace berth
