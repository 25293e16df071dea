#include "host/plan/moves/covers.h"

namespace berth::plan {

std::size_t count_pods(const UnitList& units) {
  std::size_t pods = 0;
  for (const EvictionUnit* each : units) pods += each->size();
  return pods;
}

Covers::Covers(Amounts shortfall, const UnitList& movable, AmountTable& table)
    : shortfall_(std::move(shortfall)), total_(table.none()) {
  for (const EvictionUnit* unit : movable) {
    Amounts frees = table.none();
    for (const Pod* pod : *unit) frees += table.requests(*pod);
    frees[shortfall_ <= 0.0] = 0;
    if (frees.max() == 0) continue;
    total_ += frees;
    most_pods_ += unit->size();
    parts_.push_back({unit, std::move(frees)});
  }
  std::ranges::stable_sort(parts_, std::greater{}, [&](const Part& each) { return table.weight(each.frees); });
  Amounts most = table.none();
  for (auto each = parts_.rbegin(); each != parts_.rend(); ++each)
    each->most_from_here = most += at_least_zero(each->frees - most);
}

std::vector<UnitList> Covers::of_size(std::size_t pods, std::size_t most, bool& is_cut) const {
  constexpr std::size_t kStepsForEach = 256;
  Listing listing{most, most * kStepsForEach};
  extend(parts_, shortfall_, pods, listing);
  is_cut |= listing.is_full();
  return std::move(listing.found);
}

void Covers::extend(std::span<const Part> parts, const Amounts& shortfall, std::size_t pods, Listing& listing) const {
  if (shortfall.max() <= 0) {
    if (pods == 0) listing.found.push_back(listing.chosen);
    return;
  }
  for (std::size_t index = 0; index < parts.size() && !listing.is_full(); ++index) {
    const auto& [unit, frees, most_from_here] = parts[index];
    --listing.steps_left;
    if (!covers(most_from_here * static_cast<double>(pods), shortfall)) return;
    const bool is_replica_of_last =
        index > 0 && parts[index - 1].unit->front()->pod_template == unit->front()->pod_template;
    if (is_replica_of_last || unit->size() > pods) continue;
    listing.chosen.push_back(unit);
    extend(parts.subspan(index + 1), shortfall - frees, pods - unit->size(), listing);
    listing.chosen.pop_back();
  }
}

}  // namespace berth::plan
