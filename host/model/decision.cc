#include "host/model/decision.h"

#include <fmt/format.h>

namespace berth {

FailurePtr not_modelled(std::string_view why) {
  constexpr std::string_view kPrefix = "not modelled: ";
  return std::make_shared<Failure>(Failure{Outcome::kNotModelled, fmt::format("{}{}", kPrefix, why), kPrefix.size()});
}

AttemptError::AttemptError(Outcome outcome, std::string_view why)
    : std::runtime_error(std::string(why)),
      failure(outcome == Outcome::kNotModelled ? not_modelled(why)
                                               : std::make_shared<Failure>(Failure{outcome, what()})) {}

std::vector<std::pair<Symbol, Allocation::Result>> Decision::devices() const {
  std::vector<std::pair<Symbol, Allocation::Result>> all;
  if (!reserved) return all;
  for (const ClaimChoice& each : reserved->claims) {
    for (const Allocation::Result& result : each.claim->allocation.value().results)
      all.emplace_back(each.entry, result);
  }
  return all;
}

bool goes_first_by_name(const Pod* a, const Pod* b) {
  return a->pod_template->name_space == b->pod_template->name_space ? a->name < b->name
                                                                    : a->full_name() < b->full_name();
}

}  // namespace berth
