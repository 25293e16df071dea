#include "host/report/scores.h"

#include <fmt/format.h>

#include <numeric>

#include "host/base/text.h"

namespace berth {

std::vector<std::int64_t> totals_of(const ScoreTable& table) {
  std::vector<std::int64_t> totals(table.nodes.size());
  for (const auto& [plugin, scores] : table.plugins)
    std::ranges::transform(totals, scores, totals.begin(), std::plus{});
  return totals;
}

Section score_section(const Decision& decision, const ScoreTable& table, bool every_node) {
  constexpr std::size_t kMostNodes = 5;
  const std::vector<std::int64_t> totals = totals_of(table);
  std::vector<std::size_t> order(totals.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t at) { return std::pair(totals[at], table.nodes[at] == decision.node); });
  if (!every_node) order.resize(std::min(order.size(), kMostNodes));

  TextRow heading{"NODE", "TOTAL"};
  for (const auto& [plugin, scores] : table.plugins) heading.emplace_back(plugin);
  return Section::listing(
      fmt::format("Scores of {}, best of {}:", decision.pod->full_name(), counted(totals.size(), "feasible node")),
      std::move(heading), std::move(order), [&table, totals](std::size_t at) {
        TextRow row{std::string(table.nodes[at].text()), fmt::to_string(totals[at])};
        for (const auto& [plugin, scores] : table.plugins) row.push_back(fmt::to_string(scores[at]));
        return row;
      });
}

}  // namespace berth
