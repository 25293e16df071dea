#include "host/report/moves.h"

#include <fmt/format.h>

#include "host/report/placements.h"

namespace berth {
namespace {

using plan::Consolidation;

std::string headline_of_consolidation(const Consolidation& consolidation) {
  const std::size_t removable = consolidation.removable().size();
  const std::string nodes = counted(removable + consolidation.kept.size(), "node");
  const std::size_t moves = consolidation.plan.drain.played.placements.size();
  const std::size_t pending = consolidation.plan.placed_last.size();
  std::string text = removable == 0
                         ? fmt::format("None of {} can go.", nodes)
                         : fmt::format("{} of {} can go, by moving {}.", removable, nodes, counted(moves, "pod"));
  if (pending > 0) text += fmt::format(" Room remains for {}.", counted(pending, "pending pod"));
  if (const auto unknown = std::ranges::count_if(consolidation.kept, &Consolidation::Kept::is_not_modelled))
    text += fmt::format(" Pods that cannot be modelled keep {}.", counted(unknown, "node"));
  return text;
}

/// For JSON, and for people.
std::pair<std::string_view, std::string_view> describe_robustness(plan::Robustness robustness) {
  using enum plan::Robustness;
  switch (robustness) {
    case kRobust: return {"robust", ""};
    case kPodByPod: return {"podByPod", "The plan is tight, so it evicts one pod at a time."};
    case kUnchecked:
      return {"unchecked",
              "The plan was tried with one order of replacements and one way to break ties. If a pod stays Pending, "
              "uncordon the nodes that are left and plan again."};
    case kFragile:
      return {
          "fragile",
          "The plan is tight, and fails for some orders of replacements or ways to break ties. If a pod stays Pending, "
          "uncordon the nodes that are left and plan again."};
  }
  return {};
}

Section list_removals(const plan::MovePlan& plan) {
  absl::flat_hash_map<Symbol, std::int64_t> moved;
  for (const Decision& each : plan.drain.played.placements) ++moved[each.pod->displaced_from];
  return Section::listing("", {"REMOVE", "PODS TO MOVE"}, plan.drain.nodes, [moved = std::move(moved)](Symbol node) {
    const std::int64_t* pods = find_in(moved, node);
    return TextRow{std::string(node.text()), fmt::to_string(pods != nullptr ? *pods : 0)};
  });
}

std::string headline_of_room(const plan::Room& room) {
  if (room.node.empty()) {
    return fmt::format("berth found no moves that make room for {}.{}", room.pod,
                       room.search_finished ? "" : " A greater --effort would search further.");
  }
  if (room.plan.actions.empty()) {
    return fmt::format("{} needs no moves: its node is {}.{}", room.pod, room.node.text(),
                       describe_setbacks(room.plan.drain.played));
  }
  return fmt::format("Moving {} makes room for {} on {}.{}", counted(room.plan.moves().size(), "pod"), room.pod,
                     room.node.text(), room.search_finished ? "" : " A greater --effort might find fewer moves.");
}

}  // namespace

Section list_moves(const plan::MovePlan& plan) {
  std::vector<Decision> moves = plan.moves();
  std::erase_if(moves, [](const Decision& each) { return each.failure != nullptr; });
  return Section::listing("", {"NAMESPACE", "MOVE", "FROM", "TO"}, std::move(moves), [](const Decision& each) {
    return TextRow{std::string(each.pod->pod_template->name_space.text()), each.pod->name,
                   std::string(each.pod->displaced_from.text()), std::string(each.node.text())};
  });
}

Section list_commands(std::vector<std::string> commands, bool is_wide) {
  constexpr std::size_t kMostCommands = 200;
  if (!is_wide && commands.size() > kMostCommands)
    return {fmt::format("-o wide and -o json list the {} commands that carry it out.", commands.size())};
  Section section =
      Section::listing("After each drain, let the scheduler see the replacements before you go on.", {"COMMANDS"},
                       std::move(commands), [](const std::string& each) { return TextRow{each}; });
  section.is_never_cut = true;
  return section;
}

Answer answer_consolidation(const Consolidation& consolidation, const Kubectl& kubectl) {
  const plan::MovePlan& plan = consolidation.plan;
  const auto page = [&, kubectl](bool is_wide) {
    Page page{headline_of_consolidation(consolidation)};
    page.add(list_removals(plan));
    page.add(list_moves(plan));
    page.add(Section::listing("", {"KEEP", "WHY"}, consolidation.kept, [](const Consolidation::Kept& each) {
      return TextRow{std::string(each.node.text()), each.reason};
    }));
    if (const std::string_view caveat = describe_robustness(consolidation.robustness).second; !caveat.empty())
      page.add({std::string(caveat)});
    page.add(list_commands(kubectl.commands(plan.actions), is_wide));
    return page;
  };
  const auto json = [&, kubectl] {
    const auto kept = [](const Consolidation::Kept& each) {
      return Json{{"node", each.node}, {"reason", each.reason}};
    };
    return Json{{"removable", plan.drain.nodes},
                {"kept", json_list(consolidation.kept, kept)},
                {"robustness", describe_robustness(consolidation.robustness).first},
                {"commands", kubectl.commands(plan.actions)}};
  };
  return {std::ranges::none_of(consolidation.kept, &Consolidation::Kept::is_not_modelled), plan.drain.played, page,
          json};
}

Answer answer_room(const plan::Room& room, const Kubectl& kubectl) {
  const plan::PlayResult& played = room.plan.drain.played;
  const auto page = [&, kubectl](bool is_wide) {
    Page page{headline_of_room(room)};
    add_setbacks(played, page);
    if (!room.node.empty()) page.add(list_pods(played.placements));
    page.add(list_replacements(played));
    page.add(list_commands(kubectl.commands(room.plan.actions), is_wide));
    return page;
  };
  return {!room.node.empty() && played.all_fits(), played, page, [&, kubectl] {
            return Json{{"removable", Json::array()},
                        {"kept", Json::array()},
                        {"searchFinished", room.search_finished},
                        {"commands", kubectl.commands(room.plan.actions)}};
          }};
}

}  // namespace berth
