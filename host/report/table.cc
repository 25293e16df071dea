#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <numeric>

#include "host/model/text.h"
#include "host/report/columns.h"
#include "host/report/report.h"

namespace berth {
namespace {

constexpr std::size_t kMostLines = 50;
constexpr std::size_t kMostNodesNamed = 3;
constexpr std::size_t kMostScoredNodes = 5;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view status_of(const Decision& decision) {
  if (!decision.failure) return "Placed";
  switch (decision.failure->outcome) {
    case Outcome::kUnschedulable: return "Does not fit";
    case Outcome::kGated: return "Gated";
    case Outcome::kWaiting: return "Waiting";
    case Outcome::kError: return "Error";
    case Outcome::kNotModelled: return "Not modelled";
  }
  return {};
}

std::string why(const Decision& decision) {
  if (decision.failure) return std::string(decision.failure->cause());
  std::string text;
  for (const Pod* victim : decision.victims) text += (text.empty() ? "evicts " : ", ") + victim->full_name();
  return text;
}

std::string summary(const PlaceReport& report) {
  if (report.decisions.empty())
    return fmt::format("No pods are pending. The cluster has {}.", counted(report.nodes, "node"));
  absl::flat_hash_set<Symbol> used;
  std::array<std::size_t, kOutcomeCount> failed{};
  std::size_t placed = 0;
  std::size_t evicted = 0;
  for (const Decision& decision : report.decisions) {
    if (decision.failure) {
      ++failed[static_cast<std::size_t>(decision.failure->outcome)];
    } else {
      used.insert(decision.node);
      ++placed;
      evicted += decision.victims.size();
    }
  }
  const auto [unfit, gated, waiting, unknown, errors] = failed;
  std::string text =
      fmt::format("Placed {} of {}, on {} of {}.", placed, counted(report.decisions.size(), "pending pod"), used.size(),
                  counted(report.nodes, "node"));
  if (evicted > 0) text += fmt::format(" That evicts {}.", counted(evicted, "running pod"));
  if (unfit > 0) text += fmt::format(" {} {} not fit.", unfit, unfit == 1 ? "does" : "do");
  if (gated > 0) text += fmt::format(" {} {} gated.", gated, gated == 1 ? "is" : "are");
  if (waiting > 0) text += fmt::format(" {} {} for a PodGroup.", waiting, waiting == 1 ? "waits" : "wait");
  if (errors > 0) text += fmt::format(" {} met an error.", errors);
  if (unknown > 0) text += fmt::format(" {} cannot be modelled.", unknown);
  return text;
}

/// The pods of one workload, or bare pods with one template, that met the same fate.
using Group = std::vector<const Decision*>;

std::vector<Group> fold(std::span<const Decision> decisions, bool placed) {
  std::vector<Group> groups;
  absl::flat_hash_map<std::tuple<Symbol, Owner, const PodTemplate*, std::string_view>, std::size_t> places;
  for (const Decision& decision : decisions) {
    if (!decision.failure != placed) continue;
    const PodTemplate& from = *decision.pod->from;
    const auto [place, is_new] =
        places.try_emplace({from.name_space, from.owner, from.owner.kind == OwnerKind::kNone ? &from : nullptr,
                            placed ? "" : decision.failure->message},
                           groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&decision);
  }
  return groups;
}

std::string name_of(const Group& group) {
  const Pod& first = *group.front()->pod;
  if (first.from->owner.kind != OwnerKind::kNone) return std::string(first.from->owner.name.text());
  return group.size() == 1 ? first.name : fmt::format("{} .. {}", first.name, group.back()->pod->name);
}

std::string nodes_of(const Group& group) {
  absl::flat_hash_map<std::string_view, std::size_t> pods_on;
  for (const Decision* decision : group) ++pods_on[decision->node.text()];
  std::vector<std::pair<std::string_view, std::size_t>> nodes(pods_on.begin(), pods_on.end());
  std::ranges::sort(
      nodes, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
  std::vector<std::string> shown;
  for (const auto& [name, pods] : std::span(nodes).first(std::min(nodes.size(), kMostNodesNamed))) {
    shown.push_back(pods == 1 ? std::string(name) : fmt::format("{} ({})", name, pods));
  }
  const std::size_t others = nodes.size() - shown.size();
  return fmt::format("{}{}", fmt::join(shown, ", "), others > 0 ? fmt::format(" and {} more", others) : "");
}

void print_some(std::vector<TextRow> rows, std::size_t total, std::FILE* out) {
  fmt::print(out, "\n");
  print_columns(std::move(rows), out);
  if (total > kMostLines) fmt::print(out, "... and {} more; -o wide lists every pod.\n", total - kMostLines);
}

void print_folded(std::span<const Decision> decisions, bool placed, std::FILE* out) {
  const std::vector<Group> groups = fold(decisions, placed);
  if (groups.empty()) return;
  std::vector<TextRow> rows{{"NAMESPACE", "NAME", "PODS", "STATUS", placed ? "NODES" : "WHY"}};
  for (const Group& group : std::span(groups).first(std::min(groups.size(), kMostLines))) {
    const Decision& first = *group.front();
    rows.push_back({std::string(first.pod->from->name_space.text()), name_of(group), fmt::to_string(group.size()),
                    std::string(status_of(first)), placed ? nodes_of(group) : why(first)});
  }
  print_some(std::move(rows), groups.size(), out);
}

void print_evictions(std::span<const Decision> decisions, std::FILE* out) {
  std::vector<TextRow> rows{{"NAMESPACE", "EVICTED", "NODE", "FOR"}};
  std::size_t total = 0;
  for (const Decision& decision : decisions) {
    for (const Pod* victim : decision.victims) {
      if (++total > kMostLines) continue;
      rows.push_back({std::string(victim->from->name_space.text()), victim->name, std::string(decision.node.text()),
                      decision.pod->full_name()});
    }
  }
  if (total > 0) print_some(std::move(rows), total, out);
}

void print_every_pod(std::span<const Decision> decisions, std::FILE* out) {
  if (decisions.empty()) return;
  std::vector<TextRow> rows{{"NAMESPACE", "POD", "STATUS", "NODE", "WHY"}};
  for (const Decision& decision : decisions) {
    rows.push_back({std::string(decision.pod->from->name_space.text()), decision.pod->name,
                    std::string(status_of(decision)), decision.failure ? "<none>" : std::string(decision.node.text()),
                    why(decision)});
  }
  fmt::print(out, "\n");
  print_columns(std::move(rows), out);
}

void print_scores(const Decision& decision, const ScoreTable& table, std::FILE* out) {
  std::vector<TextRow> rows{{"NODE", "TOTAL"}};
  std::vector<std::int64_t> totals(table.nodes.size());
  for (const auto& [plugin, scores] : table.plugins) {
    rows[0].emplace_back(plugin);
    std::ranges::transform(totals, scores, totals.begin(), std::plus{});
  }
  std::vector<std::size_t> order(totals.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t at) { return std::pair(totals[at], table.nodes[at] == decision.node); });
  order.resize(std::min(order.size(), kMostScoredNodes));
  for (const std::size_t at : order) {
    TextRow& row = rows.emplace_back(TextRow{std::string(table.nodes[at].text()), fmt::to_string(totals[at])});
    for (const auto& [plugin, scores] : table.plugins) row.push_back(fmt::to_string(scores[at]));
  }
  fmt::print(out, "\nScores of {}/{}, best of {}:\n", printable(decision.pod->from->name_space.text()),
             printable(decision.pod->name), counted(totals.size(), "feasible node"));
  print_columns(std::move(rows), out);
}

}  // namespace

void write_table(const PlaceReport& report, bool every_pod, std::FILE* out) {
  fmt::print(out, "{}\n", summary(report));
  if (every_pod) {
    print_every_pod(report.decisions, out);
  } else {
    print_folded(report.decisions, false, out);
    print_evictions(report.decisions, out);
    print_folded(report.decisions, true, out);
  }
  if (!report.scores_of) return;
  for (const Decision& decision : report.decisions) {
    if (const auto scores = report.scores_of(decision)) print_scores(decision, *scores, out);
  }
}

}  // namespace berth
