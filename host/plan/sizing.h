#pragma once

#include "host/plan/fleet_search.h"
#include "host/plan/replays.h"

namespace berth::plan {

/// Prices are whole millionths, so that sums compare exactly.
inline constexpr std::int64_t kPriceUnit = 1'000'000;

struct Offer {
  std::string like;
  std::int64_t price;

  /// From NODE=PRICE. Throws InputError.
  static Offer parse(std::string_view text);
};

struct Sizing {
  struct Try {
    Counts counts;
    std::int64_t price;
    std::int64_t placed;
    std::int64_t setbacks;
  };

  std::vector<Offer> offers;
  std::vector<Try> tries;  ///< The best first: by the fewest setbacks, and then by price.
  /// No cheaper mix fits. It equals the best one's price if that is proved to be the cheapest.
  std::int64_t lower_bound = 0;
  VariantFlags flags;  ///< With the best mix added.

  const Try& best() const { return tries.front(); }
  bool fits() const { return best().setbacks == 0; }
};

/// Looks for the cheapest mix of the offers with which everything fits. First a quick search finds a good one. Then
/// cheaper mixes are played from the cheapest up, until one fits or a fixed amount of work is done. Once `stop` is set,
/// nothing more is played. Throws InputError.
Sizing find_cheapest_fleet(std::vector<Offer> offers, const VariantFlags& flags, const ReplayInput& input,
                           const std::atomic<bool>& stop, const std::function<void(double)>& on_progress);

}  // namespace berth::plan
