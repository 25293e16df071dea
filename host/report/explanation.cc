#include <fmt/format.h>

#include "host/report/placements.h"
#include "host/report/queue_wait.h"
#include "host/report/scores.h"
#include "host/report/verbs.h"

namespace berth {
namespace {

using plan::Explanation;
using plan::Miss;
using plan::NodeVerdict;

std::string joined(const NodeVerdict& node, std::string Miss::*part) {
  std::string text;
  for (const Miss& miss : node.misses) {
    if (!(miss.*part).empty()) text += (text.empty() ? "" : "; ") + miss.*part;
  }
  return text;
}

Section rejections(const Explanation& explanation, bool every_node) {
  std::vector<std::pair<const NodeVerdict*, std::size_t>> groups;
  absl::flat_hash_map<std::string, std::size_t> places;
  for (const NodeVerdict& node : explanation.nodes) {
    if (node.misses.empty()) continue;
    const auto [place, is_new] =
        places.try_emplace(every_node ? std::string(node.name.text()) : joined(node, &Miss::cause), groups.size());
    if (is_new) groups.emplace_back(&node, 0);
    ++groups[place->second].second;
  }
  return Section::listing("Ruled out, the nearest miss first:", {"NODES", "NEAREST", "CAUSE", "DETAIL"},
                          std::move(groups), [](const auto& group) {
                            const auto [nearest, count] = group;
                            return TextRow{fmt::to_string(count), std::string(nearest->name.text()),
                                           joined(*nearest, &Miss::cause), joined(*nearest, &Miss::detail)};
                          });
}

/// How many other nodes have the winner's total.
std::int64_t ties_of(const Explanation& explanation) {
  if (!explanation.scores || explanation.decision().failure) return 0;
  const std::vector<std::int64_t> totals = totals_of(*explanation.scores);
  return std::ranges::count(totals, std::ranges::max(totals)) - 1;
}

std::string headline_of_explanation(const Explanation& explanation) {
  const Decision& decision = explanation.decision();
  const std::string pod = decision.pod->full_name();
  if (decision.failure) return fmt::format("{} is not placed: {}", pod, decision.failure->message);
  const std::string start = fmt::format("{} goes to {}", pod, decision.node.text());
  if (!decision.victims.empty()) return fmt::format("{}, and {}.", start, why(decision));
  if (decision.node == decision.pod->nominated) return start + ", for which it was nominated.";
  if (!explanation.scores) return start + ", the only node that fits.";
  const std::int64_t ties = ties_of(explanation);
  if (ties == 0) return start + ", which scores highest.";
  return fmt::format("{}, in a tie with {}, among which kube-scheduler would pick at random.", start,
                     counted(ties, "other node"));
}

Page page_of_explanation(const Explanation& explanation, bool is_wide) {
  Page page{headline_of_explanation(explanation)};
  if (explanation.wait) add_queue_wait(*explanation.wait, page);
  if (const auto& reserved = explanation.decision().reserved; reserved && !reserved->cluster_queue.empty())
    page.add({fmt::format("ClusterQueue {} admits it{}{}.", reserved->cluster_queue.text(),
                          reserved->flavors.empty() ? "" : ", in ", reserved->flavors.text())});
  page.add(Section::listing("It would fit with one of these changes, the smallest first:", {"CHANGE", "THEN GOES TO"},
                            explanation.remedies, [](const plan::Remedy& each) {
                              return TextRow{each.change, std::string(each.node.text())};
                            }));
  if (explanation.decision().failure && explanation.remedies.empty() && !explanation.nodes.empty())
    page.add({"berth found no single change that lets it fit."});
  page.add(list_replacements(explanation.played));
  for (const std::string& note : explanation.notes) page.add({note});
  if (explanation.scores) page.add(score_section(explanation.decision(), *explanation.scores, is_wide));
  page.add(rejections(explanation, is_wide));
  if (explanation.pods_ahead > 0)
    page.add({fmt::format("This is after the {} ahead of it in the queue.", counted(explanation.pods_ahead, "pod"))});
  return page;
}

Json json_of(const NodeVerdict& node, const std::optional<ScoreTable>& table) {
  Json json{{"name", node.name}, {"feasible", node.objections.empty()}};
  if (!node.objections.empty()) {
    json["reasons"] = json_list(node.objections, [](const Objection& each) { return to_string(each); });
    json["details"] = json_list(node.misses, [](const Miss& each) {
      return Json{{"cause", each.cause}, {"detail", each.detail}};
    });
    return json;
  }
  Json& scores = json["scores"] = Json::object();
  if (!table) return json;
  const auto index = std::lower_bound(table->nodes.begin(), table->nodes.end(), node.name) - table->nodes.begin();
  for (const auto& [plugin, points] : table->plugins) scores[plugin] = points[index];
  return json;
}

}  // namespace

Answer answer_explanation(const Explanation& explanation) {
  return {explanation.played.all_fits(), explanation.played,
          [&](bool is_wide) { return page_of_explanation(explanation, is_wide); },
          [&] {
            const auto remedy = [](const plan::Remedy& each) {
              return Json{{"change", each.change}, {"node", each.node}};
            };
            const auto verdict = [&](const NodeVerdict& node) { return json_of(node, explanation.scores); };
            return Json{{"ties", ties_of(explanation)},
                        {"queue", explanation.wait ? json_of_queue_wait(*explanation.wait) : Json()},
                        {"notes", explanation.notes},
                        {"remedies", json_list(explanation.remedies, remedy)},
                        {"nodes", json_list(explanation.nodes, verdict)}};
          }};
}

}  // namespace berth
