#include "host/plan/play_result.h"

namespace berth::plan {

absl::flat_hash_set<const Pod*> PlayResult::gone_pods() const {
  absl::flat_hash_set<const Pod*> gone(deleted.begin(), deleted.end());
  for_each_decision([&](const Decision& each) { gone.insert(each.victims.begin(), each.victims.end()); });
  return gone;
}

std::int64_t PlayResult::count_victims() const {
  std::int64_t victims = 0;
  for_each_decision([&](const Decision& each) { victims += std::ssize(each.victims); });
  return victims;
}

std::int64_t PlayResult::count_setbacks(bool only_new) const {
  const auto counts = [only_new](const Decision& each) {
    return each.failure && !(only_new && each.pod->predates_change);
  };
  return std::ranges::count_if(placements, counts) +
         std::ranges::count_if(replacements, [&](const Decision& each) { return counts(each) && is_stranded(each); }) +
         std::ranges::count(workloads, false, &control::RolloutStatus::completes);
}

}  // namespace berth::plan
