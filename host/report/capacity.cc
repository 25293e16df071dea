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

std::string describe_fleet(const plan::Fleet& fleet) {
  std::vector<std::string> parts;
  for (const auto& [like, count] : fleet) {
    if (count > 0) parts.push_back(fmt::format("{} like {}", counted(count, "node"), like->name.text()));
  }
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string headline_of_growth(const plan::Growth& growth) {
  if (growth.setbacks_before == 0) return "No nodes are needed: every pending pod fits.";
  if (!growth.no_number_helps())
    return fmt::format("Add {}, for the {} with no room now.", describe_fleet(growth.fleet),
                       growth.played.workloads.empty() ? counted(growth.helped, "pod") : "pods");
  std::vector<std::string_view> models;
  for (const control::NodeCount& each : growth.fleet) models.push_back(each.like->name.text());
  return fmt::format("No number of nodes like {} helps.", fmt::join(models, " or "));
}

Json json_of(const plan::Fleet& fleet) {
  return json_list(fleet, [](const control::NodeCount& each) {
    return Json{{"like", each.like->name}, {"count", each.count}};
  });
}

}  // namespace

Answer answer_headroom(const plan::Headroom& headroom, std::span<const Pod> sample, const Cluster& cluster) {
  const Decision& stopper = headroom.stopper;
  const auto page = [&, sample](bool is_wide) {
    const Pod& first = sample.front();
    const std::string what =
        headroom.pods_in_set > 1
            ? fmt::format("{} of {} pods", counted(headroom.fits, "more set"), headroom.pods_in_set)
            : fmt::format("{} like {}", counted(headroom.fits, "more pod"), first.full_name());
    Page page{fmt::format("There is room for {}.", what)};
    page.add({fmt::format("What stops {}: {}", headroom.pods_in_set > 1 ? stopper.pod->name : "the next",
                          stopper.failure->cause())});
    page.add(Section::listing("", {"ZONE", "PODS"}, pods_by_zone(headroom.copies, cluster), [](const auto& each) {
      return TextRow{each.first.empty() ? "<none>" : std::string(each.first.text()), fmt::to_string(each.second)};
    }));
    if (!headroom.pending.placements.empty())
      page.add(
          {fmt::format("The cluster's {} went first.{}", counted(headroom.pending.placements.size(), "pending pod"),
                       describe_setbacks(headroom.pending))});
    if (is_wide) page.add(list_pods(headroom.copies));
    return page;
  };
  return {headroom.fits > 0 && headroom.pending.all_fits(), headroom.pending, page, [&] {
            const auto zone = [](const auto& each) { return Json{{"zone", each.first}, {"pods", each.second}}; };
            return Json{{"fits", headroom.fits},
                        {"limit", stopper.failure->message},
                        {"zones", json_list(pods_by_zone(headroom.copies, cluster), zone)}};
          }};
}

Answer answer_growth(const plan::Growth& growth) {
  const auto page = [&](bool is_wide) {
    Page page{headline_of_growth(growth) + describe_setbacks(growth.played)};
    if (!growth.wider_fleet.empty())
      page.add({fmt::format("Other kinds of node would help more: add {}.", describe_fleet(growth.wider_fleet))});
    if (!growth.played.all_fits()) page.add({"More such nodes would not help these:"});
    add_placements(growth.played, is_wide, page);
    return page;
  };
  return {growth.played.all_fits(), growth.played, page, [&] {
            return Json{{"nodesNeeded", growth.no_number_helps() ? Json() : Json(plan::size_of(growth.fleet))},
                        {"fleet", json_of(growth.fleet)},
                        {"widerFleet", json_of(growth.wider_fleet)}};
          }};
}

}  // namespace berth
