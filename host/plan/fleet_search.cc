#include "host/plan/fleet_search.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "host/plan/smallest.h"

namespace berth::plan {

std::int64_t price_of(const Counts& counts, const Counts& prices) {
  return std::inner_product(counts.begin(), counts.end(), prices.begin(), std::int64_t{0});
}

FleetSearch::Found FleetSearch::search(std::int64_t incurable) const {
  Found found = search_evenly(incurable);
  if (prices_.size() == 1) return found;
  trim(found);
  try_each_alone(found);
  exchange(found);
  trim(found);
  return found;
}

/// Each node tends to help as much as the last. Guesses that rest on this take turns with doubling and halving, which
/// bound the plays where it does not hold.
FleetSearch::Found FleetSearch::search_evenly(std::int64_t incurable) const {
  std::map<std::int64_t, std::int64_t> played;
  const auto setbacks_with_each = [&](std::int64_t nodes) {
    return played[nodes] = setbacks_with_(Counts(prices_.size(), nodes));
  };
  const std::int64_t unaided = setbacks_with_each(0);
  const auto guess_from = [&](std::int64_t nodes, std::int64_t goal) {
    const std::int64_t lifted = nodes > 0 ? unaided - played.at(nodes) : 0;
    return lifted > 0 ? ((unaided - goal) * nodes + lifted - 1) / lifted : 0;
  };

  std::int64_t fewest = unaided;
  std::int64_t too_few = -1;
  std::int64_t enough = 0;
  for (std::int64_t nodes = 0; fewest > incurable && nodes < most_of_each_;) {
    const std::int64_t next = std::max(2 * nodes, guess_from(nodes, incurable));
    const std::int64_t last = std::exchange(nodes, std::clamp<std::int64_t>(next, 1, most_of_each_));
    if (const std::int64_t setbacks = setbacks_with_each(nodes); setbacks < fewest)
      std::tie(fewest, too_few, enough) = std::tuple(setbacks, last, nodes);
  }
  for (int turn = 0; too_few + 1 < enough; ++turn) {
    const std::int64_t guess = turn % 3 < 2 ? guess_from(too_few, fewest) : 0;
    const std::int64_t nodes = guess > 0 ? std::clamp(guess, too_few + 1, enough - 1) : (too_few + enough) / 2;
    (setbacks_with_each(nodes) <= fewest ? enough : too_few) = nodes;
  }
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
