#include <fmt/format.h>

#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

using plan::Packing;

std::string rounded(Symbol resource, Quantity quantity) {
  const double units = static_cast<double>(quantity.thousandths()) / 1000;
  if (resource == names::kCpu) return fmt::format("{:.1f}", units);
  return is_extended(resource) ? fmt::format("{:.0f}", units) : fmt::format("{:.1f}Gi", units / (1 << 30));
}

Page page_of_comparison(const std::array<Packing, 2>& packings, const std::array<std::string, 2>& names, bool is_wide) {
  const Packing& first = packings[0];
  const Packing& second = packings[1];
  auto differences = plan::find_differences(first, second);
  const auto moved = std::stable_partition(differences.begin(), differences.end(), [](const auto& each) {
    return each.first->failure || each.second->failure;
  });
  Page page{fmt::format("Of {}, {} places {} and {} places {}. Placed by only one: {}. On different nodes: {}.",
                        counted(first.played.placements.size(), "pending pod"), names[0], first.placed, names[1],
                        second.placed, moved - differences.begin(), differences.end() - moved)};

  std::vector<TextRow> rows;
  for (const auto& [title, figure] : {std::pair{"Pods placed", &Packing::placed},
                                      {"Pods preempted", &Packing::evicted},
                                      {"Nodes left empty", &Packing::empty_nodes}}) {
    rows.push_back({title, fmt::to_string(first.*figure), fmt::to_string(second.*figure)});
  }
  const auto add_setbacks_row = [&](const char* title, const auto& count) {
    if (count(first) + count(second) > 0)
      rows.push_back({title, fmt::to_string(count(first)), fmt::to_string(count(second))});
  };
  add_setbacks_row("Preempted, with no other node", [](const Packing& each) {
    return std::ranges::count_if(each.played.replacements, plan::is_stranded);
  });
  add_setbacks_row("Rollouts stuck", [](const Packing& each) {
    return std::ranges::count(each.played.workloads, false, &control::RolloutStatus::completes);
  });
  for (const auto& [resource, amount] : first.stranded) {
    rows.push_back({fmt::format("Stranded {}", resource.text()), rounded(resource, amount),
                    rounded(resource, second.stranded.get(resource))});
  }
  page.add(Section::listing("", {"", names[0], names[1]}, std::move(rows), std::identity{}));

  if (!is_wide) differences.erase(moved, differences.end());
  page.add(Section::listing("", {"POD", names[0], names[1], "WHY"}, std::move(differences), [](const auto& each) {
    const auto fate = [](const Decision* decision) {
      return std::string(decision->failure ? status_of(*decision) : decision->node.text());
    };
    return TextRow{each.first->pod->full_name(), fate(each.first), fate(each.second),
                   why(each.first->failure ? *each.first : *each.second)};
  }));
  return page;
}

Json json_of(const Packing& packing, const std::string& name) {
  Json stranded = Json::object();
  for (const auto& [resource, amount] : packing.stranded) stranded[resource.text()] = amount.to_string();
  return {{"config", name},
          {"placed", packing.placed},
          {"preempted", packing.evicted},
          {"emptyNodes", packing.empty_nodes},
          {"stranded", stranded}};
}

}  // namespace

Answer answer_comparison(const std::array<Packing, 2>& packings, const std::array<std::string, 2>& names) {
  const auto json = [&] {
    const auto node = [](const Decision* each) { return each->failure ? Json() : Json(each->node); };
    const auto difference = [&](const auto& each) {
      return Json{{"pod", each.first->pod->full_name()}, {"nodes", Json::array({node(each.first), node(each.second)})}};
    };
    return Json{{"configs", Json::array({json_of(packings[0], names[0]), json_of(packings[1], names[1])})},
                {"differences", json_list(plan::find_differences(packings[0], packings[1]), difference)}};
  };
  return {packings[0].played.all_fits() && packings[1].played.all_fits(), packings[1].played,
          [&](bool is_wide) { return page_of_comparison(packings, names, is_wide); }, json};
}

}  // namespace berth
