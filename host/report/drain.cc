#include <fmt/format.h>

#include "host/report/placements.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

using plan::DrainPlan;

std::string headline_of_drain(const DrainPlan& plan) {
  const std::string nodes =
      plan.nodes.size() == 1 ? std::string(plan.nodes.front().text()) : counted(plan.nodes.size(), "node");
  const auto moved =
      std::ranges::count_if(plan.played.placements,
                            [](const Decision& each) { return !each.failure && !each.pod->displaced_from.empty(); }) -
      std::ssize(plan.returned());
  std::string text = plan.blocked.empty() ? fmt::format("Draining {} moves {}.", nodes, counted(moved, "pod"))
                                          : fmt::format("Draining {} is blocked by {}, after moving {}.", nodes,
                                                        counted(plan.blocked.size(), "pod"), moved);
  text += describe_setbacks(plan.played);
  if (!plan.returned().empty())
    text += fmt::format(" It does not stay empty: {} would be put back.", counted(plan.returned().size(), "pod"));
  if (!plan.slowed.empty())
    text += fmt::format(" Budgets slow it: {} must wait for a replacement.", counted(plan.slowed.size(), "pod"));
  if (!plan.held.empty()) text += fmt::format(" A block leaves {} in place.", counted(plan.held.size(), "other pod"));
  return text;
}

Section notes(std::string subject, const std::vector<DrainPlan::Note>& list) {
  const bool has_flags = !list.empty() && !list.front().flag.empty();
  return Section::listing("", {"NAMESPACE", std::move(subject), "NODE", "WHY", has_flags ? "LIFTED BY" : ""}, list,
                          [](const DrainPlan::Note& each) {
                            const Pod& pod = *each.pod;
                            return TextRow{std::string(pod.pod_template->name_space.text()), pod.name,
                                           std::string(each.node.text()), each.reason, std::string(each.flag)};
                          });
}

Json json_of(const std::vector<DrainPlan::Note>& list) {
  return json_list(list, [](const DrainPlan::Note& each) {
    if (each.flag.empty()) return Json{{"pod", each.pod->full_name()}, {"reason", each.reason}};
    return Json{{"pod", each.pod->full_name()},
                {"reason", fmt::format("{} (use {} to override)", each.reason, each.flag)},
                {"flag", each.flag}};
  });
}

}  // namespace

Answer answer_drain(const DrainPlan& plan) {
  const auto page = [&](bool is_wide) {
    Page page{headline_of_drain(plan)};
    page.add(notes("BLOCKS", plan.blocked));
    if (is_wide) {
      add_placements(plan.played, true, page);
    } else {
      add_setbacks(plan.played, page);
      page.add(list_pods(plan.played.placements));
      page.add(list_replacements(plan.played));
    }
    page.add(notes("SLOWED", plan.slowed));
    if (is_wide) page.add(notes("HELD", plan.held));
    page.add(notes("SKIPPED", plan.skipped));
    return page;
  };
  return {plan.blocked.empty() && plan.played.all_fits() && plan.returned().empty(), plan.played, page, [&] {
            return Json{{"blocked", json_of(plan.blocked)},
                        {"skipped", json_of(plan.skipped)},
                        {"held", json_of(plan.held)},
                        {"slowed", json_of(plan.slowed)}};
          }};
}

}  // namespace berth
