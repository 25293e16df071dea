#include "host/plan/fleet_search.h"

#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "host/plan/smallest.h"

namespace berth::plan {

std::int64_t price_of(const Counts& counts, const Counts& prices) {
  return std::inner_product(counts.begin(), counts.end(), prices.begin(), std::int64_t{0});
}

FleetSearch::Found FleetSearch::search() const {
  Found found = search_evenly();
  if (prices_.size() == 1) return found;
  trim(found);
  try_each_alone(found);
  exchange(found);
  trim(found);
  return found;
}

FleetSearch::Found FleetSearch::search_evenly() const {
  const auto setbacks_with_each = [this](std::int64_t nodes) { return setbacks_with_(Counts(prices_.size(), nodes)); };
  std::int64_t fewest = setbacks_with_each(0);
  std::int64_t too_few = -1;
  std::int64_t enough = 0;
  for (std::int64_t nodes = 0; fewest > 0 && nodes < most_of_each_;) {
    const std::int64_t last = std::exchange(nodes, std::clamp<std::int64_t>(2 * nodes, 1, most_of_each_));
    if (const std::int64_t setbacks = setbacks_with_each(nodes); setbacks < fewest)
      std::tie(fewest, too_few, enough) = std::tuple(setbacks, last, nodes);
  }
  enough = smallest_between(too_few, enough, [&](std::int64_t nodes) { return setbacks_with_each(nodes) <= fewest; });
  return {Counts(prices_.size(), enough), fewest};
}

/// The last kinds first, since the user has named the first ones first.
void FleetSearch::trim(Found& found) const {
  for (Counts before; std::exchange(before, found.counts) != found.counts;) {
    for (std::size_t kind = prices_.size(); kind-- > 0;) {
      const auto does_with = [&](std::int64_t count) {
        Counts fewer = found.counts;
        fewer[kind] = count;
        return suffices(fewer, found);
      };
      std::int64_t& count = found.counts[kind];
      if (count > 0 && does_with(count - 1)) count = smallest_between(-1, count - 1, does_with);
    }
  }
}

void FleetSearch::try_each_alone(Found& found) const {
  for (std::size_t kind = 0; kind < prices_.size(); ++kind) {
    const auto alone = [&](std::int64_t count) {
      Counts counts(prices_.size());
      counts[kind] = count;
      return counts;
    };
    const auto does_with = [&](std::int64_t count) { return suffices(alone(count), found); };
    const std::int64_t cheaper = std::min((price_of(found.counts, prices_) - 1) / prices_[kind], most_of_each_);
    if (cheaper > 0 && does_with(cheaper)) found.counts = alone(smallest_between(0, cheaper, does_with));
  }
}

/// Gives up nodes of one kind for as many of another as cost less, in ever smaller steps.
void FleetSearch::exchange(Found& found) const {
  for (std::size_t from = 0; from < prices_.size(); ++from) {
    for (std::size_t to = 0; to < prices_.size(); ++to) {
      auto step =
          static_cast<std::int64_t>(from != to ? std::bit_floor(static_cast<std::uint64_t>(found.counts[from])) : 0);
      for (; step > 0; step /= 2) {
        Counts cheaper = found.counts;
        cheaper[from] -= step;
        cheaper[to] = std::min(cheaper[to] + (step * prices_[from] - 1) / prices_[to], most_of_each_);
        if (cheaper[from] >= 0 && cheaper[to] > found.counts[to] && suffices(cheaper, found)) found.counts = cheaper;
      }
    }
  }
}

}  // namespace berth::plan
