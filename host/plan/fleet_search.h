#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace berth::plan {

/// How many nodes of each kind.
using Counts = std::vector<std::int64_t>;

/// Finds a cheap mix of nodes by playing few of them. It takes more nodes never to hurt, which nearly always holds.
class FleetSearch {
 public:
  struct Found {
    Counts counts;
    std::int64_t setbacks;
  };

  /// `setbacks_with` plays a mix, and may be asked twice. No kind is tried with more than `most_of_each`.
  FleetSearch(Counts prices, std::int64_t most_of_each, std::function<std::int64_t(const Counts&)> setbacks_with)
      : prices_(std::move(prices)), most_of_each_(most_of_each), setbacks_with_(std::move(setbacks_with)) {}

  /// A mix with the fewest setbacks, in which no kind could do with one node fewer.
  /// It looks no further once it has as few as `incurable`.
  Found search(std::int64_t incurable = 0) const;

 private:
  Found search_evenly(std::int64_t incurable) const;
  void trim(Found& found) const;
  void try_each_alone(Found& found) const;
  void exchange(Found& found) const;
  bool suffices(const Counts& counts, const Found& found) const { return setbacks_with_(counts) <= found.setbacks; }

  Counts prices_;
  std::int64_t most_of_each_;
  std::function<std::int64_t(const Counts&)> setbacks_with_;
};

std::int64_t price_of(const Counts& counts, const Counts& prices);

}  // namespace berth::plan
