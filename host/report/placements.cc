#include "host/report/placements.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "host/report/verbs.h"

namespace berth {
namespace {

constexpr const char* kReplacements = "The evicted pods' replacements:";

struct OutcomeWords {
  std::string_view status;
  std::string_view of_one;
  std::string_view of_many;
};
constexpr std::array<OutcomeWords, kOutcomeCount> kOutcomeWords{{
    {"Does not fit", "does not fit", "do not fit"},
    {"Gated", "is gated", "are gated"},
    {"Waiting", "waits for other pods, a PodGroup, a claim or a queue",
     "wait for other pods, a PodGroup, a claim or a queue"},
    {"Not modelled", "cannot be modelled", "cannot be modelled"},
    {"Error", "met an error", "met an error"},
    {"Over quota", "is over a quota", "are over a quota"},
    {"Lost", "is lost", "are lost"},
}};

/// The pods of one workload, or bare pods with one template, that met the same fate.
using Group = std::vector<const Decision*>;

std::vector<Group> fold(std::span<const Decision> decisions, bool placed) {
  std::vector<Group> groups;
  absl::flat_hash_map<std::tuple<Symbol, Owner, const PodTemplate*, std::string_view>, std::size_t> places;
  for (const Decision& decision : decisions) {
    if (!decision.failure != placed) continue;
    const PodTemplate& from = *decision.pod->pod_template;
    const auto [place, is_new] =
        places.try_emplace({from.name_space, from.owner, from.owner.kind == OwnerKind::kNone ? &from : nullptr,
                            placed ? std::string_view() : decision.failure->message},
                           groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&decision);
  }
  return groups;
}

std::string name_of(const Group& group) {
  const Pod& first = *group.front()->pod;
  if (first.pod_template->owner.kind != OwnerKind::kNone) return std::string(first.pod_template->owner.name.text());
  return group.size() == 1 ? first.name : fmt::format("{} .. {}", first.name, group.back()->pod->name);
}

std::string nodes_of(const Group& group) {
  constexpr std::size_t kMostNamed = 3;
  absl::flat_hash_map<std::string_view, std::size_t> pods_on;
  for (const Decision* decision : group) ++pods_on[decision->node.text()];
  std::vector<std::pair<std::string_view, std::size_t>> nodes(pods_on.begin(), pods_on.end());
  std::ranges::sort(
      nodes, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });

  std::vector<std::string> shown;
  for (const auto& [name, pods] : std::span(nodes).first(std::min(nodes.size(), kMostNamed))) {
    shown.push_back(pods == 1 ? std::string(name) : fmt::format("{} ({})", name, pods));
  }
  const std::size_t others = nodes.size() - shown.size();
  return fmt::format("{}{}", fmt::join(shown, ", "), others > 0 ? fmt::format(" and {} more", others) : "");
}

Section folded(std::span<const Decision> decisions, bool placed, std::string title = "") {
  return Section::listing(std::move(title), {"NAMESPACE", "NAME", "PODS", "STATUS", placed ? "NODES" : "WHY"},
                          fold(decisions, placed), [placed](const Group& group) {
                            const Decision& first = *group.front();
                            return TextRow{std::string(first.pod->pod_template->name_space.text()), name_of(group),
                                           fmt::to_string(group.size()), std::string(status_of(first)),
                                           placed ? nodes_of(group) : why(first)};
                          });
}

Section rollouts(const std::vector<control::RolloutStatus>& workloads) {
  std::vector<control::RolloutStatus> stuck_first = workloads;
  std::ranges::stable_sort(stuck_first, {}, &control::RolloutStatus::completes);
  const bool any_stuck = !stuck_first.empty() && !stuck_first.front().completes();
  return Section::listing("", {"WORKLOAD", "KIND", "ROLLOUT", "UPDATED", "PENDING", any_stuck ? "WHY" : ""},
                          std::move(stuck_first), [](const control::RolloutStatus& each) {
                            return TextRow{each.name,
                                           std::string(each.kind.text()),
                                           each.completes() ? "Completes" : "Stuck",
                                           fmt::format("{}/{}", each.updated, each.desired),
                                           fmt::to_string(each.pending),
                                           each.reason};
                          });
}

void add_rollouts(const plan::PlayResult& played, Page& page) {
  page.add(rollouts(played.workloads));
  for (const control::RolloutStatus& each : played.workloads) {
    if (!each.remedy.empty()) page.add({fmt::format("{} completes if you {}.", each.name, each.remedy)});
  }
}

std::string describe_rollouts(std::span<const control::RolloutStatus> workloads) {
  if (workloads.empty()) return "";
  const auto stuck = std::ranges::count(workloads, false, &control::RolloutStatus::completes);
  if (workloads.size() == 1)
    return fmt::format(" The rollout of {} {}.", workloads.front().name, stuck > 0 ? "is stuck" : "completes");
  if (stuck == 0) return fmt::format(" All {} rollouts complete.", workloads.size());
  return fmt::format(" Of {} rollouts, {} {} stuck.", workloads.size(), stuck, stuck == 1 ? "is" : "are");
}

Section evictions(const plan::PlayResult& played) {
  std::vector<std::pair<const Pod*, const Decision*>> victims;
  played.for_each_decision([&](const Decision& decision) {
    for (const Pod* victim : decision.victims) victims.emplace_back(victim, &decision);
  });
  return Section::listing("", {"NAMESPACE", "EVICTED", "NODE", "FOR"}, std::move(victims), [](const auto& each) {
    const auto [victim, decision] = each;
    return TextRow{std::string(victim->pod_template->name_space.text()), victim->name,
                   std::string((victim->holds_node() ? victim->node : decision->node).text()),
                   decision->pod->full_name()};
  });
}

std::string origin_of(const Pod& pod) {
  const std::int64_t seconds = pod.displaced_after_seconds;
  return fmt::format("{}{}", pod.displaced_from.text(), seconds > 0 ? fmt::format(" after {}s", seconds) : "");
}

std::string summarise(const plan::PlayResult& played, std::size_t nodes) {
  const std::vector<Decision>& decisions = played.placements;
  if (decisions.empty())
    return fmt::format("No pods are pending. The cluster has {}.{}", counted(nodes, "node"), describe_setbacks(played));
  absl::flat_hash_set<Symbol> used;
  std::size_t placed = 0;
  std::size_t displaced = 0;
  for (const Decision& decision : decisions) {
    displaced += decision.pod->displaced_from.empty() ? 0 : 1;
    if (decision.failure) continue;
    used.insert(decision.node);
    ++placed;
  }
  return fmt::format("Placed {} of {}{}, on {} of {}.{}", placed, counted(decisions.size(), "pending pod"),
                     displaced > 0 ? fmt::format(" ({} displaced)", displaced) : "", used.size(),
                     counted(nodes, "node"), describe_setbacks(played));
}

}  // namespace

Section list_pods(std::span<const Decision> decisions) {
  const bool any_moved =
      std::ranges::any_of(decisions, [](const Decision& each) { return !each.pod->displaced_from.empty(); });
  const auto trimmed = [any_moved](TextRow row) {
    if (!any_moved) row.erase(row.begin() + 3);
    return row;
  };
  return {"", trimmed({"NAMESPACE", "POD", "STATUS", "FROM", any_moved ? "TO" : "NODE", "WHY"}), decisions.size(),
          [=](std::size_t index) {
            const Decision& each = decisions[index];
            return trimmed({std::string(each.pod->pod_template->name_space.text()), each.pod->name,
                            std::string(status_of(each)), origin_of(*each.pod),
                            each.failure ? "<none>" : std::string(each.node.text()), why(each)});
          }};
}

Section list_replacements(const plan::PlayResult& played) {
  Section section = list_pods(played.replacements);
  section.text = kReplacements;
  return section;
}

std::string_view status_of(const Decision& decision) {
  return decision.failure ? kOutcomeWords[static_cast<std::size_t>(decision.failure->outcome)].status : "Placed";
}

std::string why(const Decision& decision) {
  if (decision.failure) return std::string(decision.failure->cause());
  std::string text;
  for (const Pod* victim : decision.victims) text += (text.empty() ? "evicts " : ", ") + victim->full_name();
  std::string_view separator = text.empty() ? "gets " : "; gets ";
  for (const auto& [claim, result] : decision.devices())
    text.append(std::exchange(separator, ", ")).append(result.id.to_string());
  return text;
}

std::string describe_setbacks(const plan::PlayResult& played) {
  std::array<std::size_t, kOutcomeCount> failed{};
  for (const Decision& decision : played.placements) {
    if (decision.failure) ++failed[static_cast<std::size_t>(decision.failure->outcome)];
  }
  const std::int64_t evicted = played.count_victims();
  std::string text = evicted > 0 ? fmt::format(" That evicts {}.", counted(evicted, "running pod")) : "";
  if (const auto stranded = std::ranges::count_if(played.replacements, plan::is_stranded); stranded > 0)
    text += fmt::format(" {} of them {} no other node.", stranded, stranded == 1 ? "finds" : "find");
  for (std::size_t outcome = 0; outcome < kOutcomeCount; ++outcome) {
    const OutcomeWords& words = kOutcomeWords[outcome];
    if (failed[outcome] > 0)
      text += fmt::format(" {} {}.", failed[outcome], failed[outcome] == 1 ? words.of_one : words.of_many);
  }
  return text + describe_rollouts(played.workloads);
}

void add_setbacks(const plan::PlayResult& played, Page& page) {
  add_rollouts(played, page);
  page.add(folded(played.placements, false));
  page.add(evictions(played));
  page.add(folded(played.replacements, false, "Evicted pods whose replacements get no node:"));
}

void add_placements(const plan::PlayResult& played, bool every_pod, Page& page) {
  if (every_pod) {
    add_rollouts(played, page);
    page.add(list_pods(played.placements));
    return page.add(list_replacements(played));
  }
  add_setbacks(played, page);
  page.add(folded(played.placements, true));
  page.add(folded(played.replacements, true, kReplacements));
}

Answer answer_placements(const plan::PlayResult& played, std::size_t nodes, bool only_new) {
  const std::int64_t setbacks = played.count_setbacks(only_new);
  return {setbacks == 0, played, [=, &played](bool every_pod) {
            Page page{summarise(played, nodes)};
            if (const std::int64_t old = played.count_setbacks() - setbacks; old > 0)
              page.headline +=
                  fmt::format(" --only-new leaves out {} that the change did not bring.", counted(old, "pod"));
            add_placements(played, every_pod, page);
            return page;
          }};
}

}  // namespace berth
