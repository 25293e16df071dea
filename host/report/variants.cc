#include <fmt/format.h>

#include "host/report/command_words.h"
#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

using plan::Setting;

std::string flags_of(const Setting& setting, const plan::VariantSpace& space) {
  plan::VariantFlags flags = space.at(setting.first_variant);
  if (space.orders() > 1) flags.shuffle = 0;
  const std::vector<std::string> words = flags.words();
  return words.empty() ? "the defaults" : as_typed(words);
}

Plot plot_of(const plan::VariantSpace& space, std::span<const Setting> settings) {
  constexpr std::size_t kMostPoints = 2000;
  const bool adds_nodes = std::ranges::any_of(
      settings, [&](const Setting& each) { return each.nodes_added != settings.front().nodes_added; });
  Plot plot{adds_nodes ? "Nodes added" : "Nodes used"};
  for (std::size_t place = 0; place < settings.size(); place += settings.size() / kMostPoints + 1) {
    const Setting& each = settings[place];
    plot.points.push_back({adds_nodes ? each.nodes_added : each.mean_nodes_used, each.fewest_placed, each.most_placed,
                           each.orders_that_fit == each.orders, flags_of(each, space)});
  }
  return plot;
}

Page page_of_variants(const plan::VariantSpace& space, const plan::Replays& replays) {
  const std::span<const Setting> settings = replays.settings;
  if (settings.empty()) return {"No variant was finished."};
  Page page{fmt::format("Everything fits in {} of {}. The best is {}.",
                        std::ranges::count_if(replays.all, &plan::Replay::fits),
                        counted(std::ranges::count_if(replays.all, &plan::Replay::is_finished), "variant"),
                        flags_of(settings.front(), space))};
  page.add({"",
            {"ORDERS THAT FIT", "PODS PLACED", "NODES USED", "FLAGS"},
            settings.size(),
            [&space, settings](std::size_t place) {
              const Setting& each = settings[place];
              return TextRow{fmt::format("{} of {}", each.orders_that_fit, each.orders),
                             each.fewest_placed == each.most_placed
                                 ? fmt::to_string(each.most_placed)
                                 : fmt::format("{} to {}", each.fewest_placed, each.most_placed),
                             fmt::format("{:.{}f}", each.mean_nodes_used, each.orders > 1 ? 1 : 0),
                             flags_of(each, space)};
            }});
  for (const auto& [why, count] : replays.handed_back)
    page.add({fmt::format("The slower, ordinary solver had to take {}, because {}.", counted(count, "variant"), why)});
  page.plot = plot_of(space, settings);
  return page;
}

}  // namespace

Answer answer_variants(const plan::VariantSpace& space, const plan::Replays& replays, const plan::PlayResult& best) {
  const auto page = [&](bool /*is_wide*/) { return page_of_variants(space, replays); };
  const auto json = [&] {
    Json variants = Json::array();
    std::int64_t handed_back = 0;
    for (const plan::Replay& each : replays.all) {
      if (!each.is_finished) continue;
      handed_back += each.is_handed_back ? 1 : 0;
      variants.push_back({{"flags", space.at(&each - replays.all.data()).words()},
                          {"placed", each.placed},
                          {"unplaced", each.unplaced},
                          {"nodesUsed", each.nodes_used},
                          {"fits", each.fits},
                          {"hash", fmt::format("{:016x}", each.hash)}});
    }
    return Json{{"variants", std::move(variants)},
                {"handedBack", handed_back},
                {"handedBackBecause", replays.handed_back},
                {"checked", replays.checked}};
  };
  return {std::ranges::all_of(replays.all, &plan::Replay::fits), best, page, json};
}

}  // namespace berth
