#include <fmt/format.h>

#include "host/report/command_words.h"
#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

using plan::Sizing;

double in_units(std::int64_t price) { return static_cast<double>(price) / plan::kPriceUnit; }

std::string describe_mix(const Sizing& sizing, const plan::Counts& counts) {
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0)
      parts.push_back(fmt::format("{} like {}", counted(counts[kind], "node"), sizing.offers[kind].like));
  }
  return parts.empty() ? "no nodes" : fmt::to_string(fmt::join(parts, " and "));
}

std::string headline_of_sizing(const Sizing& sizing) {
  const Sizing::Try& best = sizing.best();
  const std::string mix = fmt::format("{}, for {}", describe_mix(sizing, best.counts), in_units(best.price));
  if (!sizing.fits())
    return fmt::format("berth found no mix of these nodes with which everything fits. The nearest is {}.", mix);
  if (best.price == 0) return "No nodes are needed: every pending pod fits.";
  return fmt::format("Add {}. {}", mix,
                     sizing.lower_bound == best.price
                         ? "No cheaper mix fits."
                         : fmt::format("No mix that costs less than {} fits.", in_units(sizing.lower_bound)));
}

Json json_of_sizing(const Sizing& sizing) {
  Json fleet = Json::array();
  for (std::size_t kind = 0; kind < sizing.offers.size(); ++kind) {
    if (const std::int64_t count = sizing.best().counts[kind]; count > 0)
      fleet.push_back({{"like", sizing.offers[kind].like}, {"count", count}});
  }
  const auto if_it_fits = [&](Json value) { return sizing.fits() ? std::move(value) : Json(); };
  return {{"fleet", if_it_fits(fleet)},
          {"price", if_it_fits(in_units(sizing.best().price))},
          {"lowerBound", if_it_fits(in_units(sizing.lower_bound))},
          {"flags", sizing.flags.words()}};
}

}  // namespace

Answer answer_sizing(const Sizing& sizing, const plan::PlayResult& best) {
  const auto page = [&](bool is_wide) {
    Page page{headline_of_sizing(sizing) + describe_setbacks(best)};
    if (sizing.best().price > 0)
      page.add(
          {fmt::format("To see it again, give berth place the same input and: {}", as_typed(sizing.flags.words()))});
    add_placements(best, is_wide, page);
    page.plot.cost_name = "Price";
    for (const Sizing::Try& each : sizing.tries)
      page.plot.points.push_back(
          {in_units(each.price), each.placed, each.placed, each.setbacks == 0, describe_mix(sizing, each.counts)});
    return page;
  };
  return {sizing.fits(), best, page, [&] { return json_of_sizing(sizing); }};
}

}  // namespace berth
