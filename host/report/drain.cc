#include <fmt/format.h>

#include "host/report/moves.h"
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

Json json_of_notes(const DrainPlan& plan) {
  return {{"blocked", json_of(plan.blocked)},
          {"skipped", json_of(plan.skipped)},
          {"held", json_of(plan.held)},
          {"slowed", json_of(plan.slowed)}};
}

std::string headline_of_upgrade(const plan::Upgrade& upgrade) {
  const DrainPlan& drain = upgrade.plan.drain;
  const std::string nodes = counted(upgrade.nodes.size(), "node");
  std::size_t replaced = 0;
  std::int64_t moves = 0;
  std::int64_t waited = 0;
  for (const plan::Upgrade::Step& each : upgrade.steps) {
    replaced += each.nodes.size();
    moves += each.moved;
    waited += each.waited;
  }
  std::string text = drain.blocked.empty()
                         ? fmt::format("Replacing {} takes {} and {}.", nodes, counted(upgrade.steps.size(), "step"),
                                       counted(moves, "eviction"))
                         : fmt::format("Replacing {} is blocked by {}, after {} of them.", nodes,
                                       counted(drain.blocked.size(), "pod"), replaced);
  text += describe_setbacks(drain.played);
  if (waited > 0) text += fmt::format(" {} must wait, Pending, for a new node.", counted(waited, "pod"));
  if (upgrade.is_narrowed) text += " Budgets allow fewer unavailable nodes than --max-unavailable does.";
  return text;
}

Section list_steps(std::span<const plan::Upgrade::Step> steps) {
  return {
      "", {"STEP", "DRAINED", "ADDED", "EVICTIONS"}, steps.size(), [steps](std::size_t index) {
        const plan::Upgrade::Step& each = steps[index];
        const auto joined = [](std::span<const Symbol> nodes) {
          std::string text;
          for (const Symbol node : nodes) text.append(text.empty() ? "" : ", ").append(node.text());
          return text;
        };
        return TextRow{fmt::to_string(index + 1), joined(each.nodes), joined(each.added), fmt::to_string(each.moved)};
      }};
}

}  // namespace

Answer answer_upgrade(const plan::Upgrade& upgrade, const Kubectl& kubectl) {
  const DrainPlan& drain = upgrade.plan.drain;
  const auto commands = [&upgrade, kubectl] {
    return upgrade.completes() ? kubectl.commands(upgrade.plan.actions) : std::vector<std::string>{};
  };
  const auto page = [&, commands](bool is_wide) {
    Page page{headline_of_upgrade(upgrade)};
    page.add(notes("BLOCKS", drain.blocked));
    add_setbacks(drain.played, page);
    page.add(list_steps(upgrade.steps));
    page.add(list_moves(upgrade.plan));
    page.add(list_replacements(drain.played));
    if (is_wide) page.add(notes("SLOWED", drain.slowed));
    if (is_wide) page.add(notes("SKIPPED", drain.skipped));
    page.add(list_commands(commands(), is_wide));
    return page;
  };
  return {upgrade.completes(), drain.played, page, [&, commands] {
            Json json = json_of_notes(drain);
            json["steps"] = json_list(upgrade.steps, [](const plan::Upgrade::Step& each) {
              return Json{{"nodes", each.nodes}, {"added", each.added}, {"moved", each.moved}, {"waited", each.waited}};
            });
            json["commands"] = commands();
            return json;
          }};
}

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
  return {plan.blocked.empty() && plan.played.all_fits() && plan.returned().empty(), plan.played, page,
          [&] { return json_of_notes(plan); }};
}

}  // namespace berth
