#include "host/plan/sizing.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "host/base/input_error.h"
#include "host/plan/growth.h"
#include "host/plan/shortfall.h"

namespace berth::plan {
namespace {

VariantFlags with_fleet(VariantFlags flags, std::span<const Offer> offers, const Counts& counts) {
  for (std::size_t kind = 0; kind < offers.size(); ++kind) {
    if (counts[kind] > 0) flags.what_if.add_nodes.push_back(fmt::format("{}={}", offers[kind].like, counts[kind]));
  }
  return flags;
}

/// So that a large cluster takes about as long as a small one, and every run gives the same answer.
std::size_t most_plays_for(const Cluster& cluster) {
  constexpr std::size_t kObjectsPlayed = 20'000'000;
  return std::clamp<std::size_t>(kObjectsPlayed / (cluster.pods.size() + cluster.nodes.size() + 1), 20, 5'000);
}

}  // namespace

Offer Offer::parse(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  double price = 0;
  const bool is_number =
      equals != std::string_view::npos && absl::SimpleAtod(std::string(text.substr(equals + 1)), &price);
  if (!is_number || std::isnan(price) || price * kPriceUnit < 1 || price > kPriceUnit)
    throw InputError(
        fmt::format("--offer: \"{}\" is not NODE=PRICE, with a price from 0.000001 to {}", text, kPriceUnit));
  return {std::string(text.substr(0, equals)), std::llround(price * kPriceUnit)};
}

Sizing find_cheapest_fleet(std::vector<Offer> offers, const VariantFlags& flags, const ReplayInput& input,
                           const std::atomic<bool>& stop, const std::function<void(double)>& on_progress) {
  Counts prices;
  std::vector<NodePtr> kinds;
  for (const Offer& each : offers) {
    prices.push_back(each.price);
    kinds.push_back(flags.what_if.model_named(each.like, input.cluster));
  }
  Cluster unaided = input.cluster;
  const PlayResult before = play_variant(flags, input.configs.front(), unaided, input.engine);
  const std::int64_t most_of_each = most_useful_nodes(before, unaided, offers.size());

  std::map<Counts, Sizing::Try> tries;
  const auto setbacks_with = [&](const Counts& counts) {
    if (tries.contains(counts)) return tries.at(counts).setbacks;
    if (stop && !tries.empty()) return INT64_MAX;
    Cluster grown = input.cluster;
    const PlayResult played =
        play_variant(with_fleet(flags, offers, counts), input.configs.front(), grown, input.engine);
    // The pods that come with the new nodes would make a dearer mix seem to place more.
    const auto placed = std::ranges::count_if(
        played.placements, [](const Decision& each) { return !each.failure && !each.pod->belongs_to_node(); });
    return (tries[counts] = {counts, price_of(counts, prices), placed, played.count_setbacks()}).setbacks;
  };
  const FleetSearch::Found good = FleetSearch(prices, most_of_each, setbacks_with).search();

  const std::int64_t limit = good.setbacks == 0 ? price_of(good.counts, prices) : INT64_MAX;
  const Candidates cheaper = list_cheapest(find_shortfalls(unaided, kinds, input.configs.front()), prices, most_of_each,
                                           limit, most_plays_for(unaided));
  Sizing sizing{offers, {}, cheaper.complete_below};
  for (const Counts& each : cheaper.mixes) {
    if (on_progress)
      on_progress(static_cast<double>(&each - cheaper.mixes.data()) / static_cast<double>(cheaper.mixes.size()));
    if (setbacks_with(each) != 0 && tries.contains(each)) continue;
    sizing.lower_bound = std::min(sizing.lower_bound, price_of(each, prices));
    break;
  }
  for (auto& [counts, tried] : tries) sizing.tries.push_back(std::move(tried));
  std::ranges::stable_sort(sizing.tries, {},
                           [](const Sizing::Try& each) { return std::pair(each.setbacks, each.price); });
  sizing.flags = with_fleet(flags, offers, sizing.best().counts);
  return sizing;
}

}  // namespace berth::plan
