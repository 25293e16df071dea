#include <fmt/format.h>

#include <map>

#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

std::vector<std::pair<Symbol, std::int64_t>> pods_by_zone(std::span<const Decision> decisions, const Cluster& cluster) {
  absl::flat_hash_map<Symbol, Symbol> zone_of;
  std::map<Symbol, std::int64_t> pods;
  for (const NodePtr& node : cluster.nodes) pods.try_emplace(zone_of[node->name] = node->labels.get(names::kZone));
  for (const Decision& decision : decisions) ++pods[zone_of[decision.node]];
  return {pods.begin(), pods.end()};
}

}  // namespace

Answer answer_headroom(const plan::Headroom& headroom, std::span<const Pod> sample, const Cluster& cluster) {
  const Decision& stopper = headroom.stopper;
  const auto page = [&, sample](bool is_wide) {
    const Pod& first = sample.front();
    const std::string what = sample.size() > 1
                                 ? fmt::format("{} of {} pods", counted(headroom.fits, "more set"), sample.size())
                                 : fmt::format("{} like {}", counted(headroom.fits, "more pod"), first.full_name());
    Page page{fmt::format("There is room for {}.", what)};
    page.add({fmt::format("What stops {}: {}", sample.size() > 1 ? stopper.pod->name : "the next",
                          stopper.failure->cause())});
    page.add(Section::listing("", {"ZONE", "PODS"}, pods_by_zone(headroom.copies, cluster), [](const auto& each) {
      return TextRow{each.first.empty() ? "<none>" : std::string(each.first.text()), fmt::to_string(each.second)};
    }));
    if (!headroom.pending.empty())
      page.add({fmt::format("The cluster's {} went first.{}", counted(headroom.pending.size(), "pending pod"),
                            describe_setbacks(headroom.pending))});
    if (is_wide) add_placements(headroom.copies, true, page);
    return page;
  };
  return {headroom.fits > 0 && are_all_placed(headroom.pending), headroom.pending, page, [&] {
            const auto zone = [](const auto& each) { return Json{{"zone", each.first}, {"pods", each.second}}; };
            return Json{{"fits", headroom.fits},
                        {"limit", stopper.failure->message},
                        {"zones", json_list(pods_by_zone(headroom.copies, cluster), zone)}};
          }};
}

Answer answer_growth(const plan::Growth& growth, std::string_view like) {
  const auto page = [&, like](bool is_wide) {
    Page page{growth.unplaced_before == 0 ? "No nodes are needed: every pending pod fits."
              : growth.nodes_needed == 0
                  ? fmt::format("No number of nodes like {} helps.", like)
                  : fmt::format("Add {} like {}, for the {} with no room now.", counted(growth.nodes_needed, "node"),
                                like, counted(growth.helped, "pod"))};
    page.headline += describe_setbacks(growth.decisions);
    if (!are_all_placed(growth.decisions)) page.add({"More such nodes would not help these:"});
    add_placements(growth.decisions, is_wide, page);
    return page;
  };
  return {are_all_placed(growth.decisions), growth.decisions, page, [&] {
            return Json{{"nodesNeeded", growth.nodes_needed}};
          }};
}

}  // namespace berth
