#include "host/plan/moves/ties.h"

#include "host/base/stable_hash.h"

namespace berth::plan {
namespace {

/// Given the totals, the node that is to win. Empty to leave it to the scheduler.
using ChooseWinner = std::function<Symbol(const Pod&, std::span<const NodeTotal>)>;

/// Cordons each node that scores as well as the winner, and gives them.
std::vector<Symbol> cordon_rivals(const Pod& pod, const ChooseWinner& choose, PlanTrial& trial) {
  std::vector<NodeTotal> totals = trial.preview_replacement(pod);
  const Symbol winner = totals.empty() ? Symbol() : choose(pod, totals);
  std::vector<Symbol> rivals;
  // Scores are normalised over the nodes that are left, so a cordon may bring up new rivals.
  for (;; totals = trial.preview_replacement(pod)) {
    const auto own = std::ranges::find(totals, winner, &NodeTotal::node);
    if (own == totals.end()) return rivals;
    const std::size_t before = rivals.size();
    for (const auto& [node, total] : totals) {
      if (node != winner && total >= own->total && !trial.is_cordoned(node)) trial.cordon(rivals.emplace_back(node));
    }
    if (rivals.size() == before) return rivals;
  }
}

Evict steering(ChooseWinner choose) {
  return [choose = std::move(choose)](PlanTrial& trial, Action::Kind kind, Symbol node, std::vector<const Pod*> pods) {
    std::vector<Symbol> rivals;
    if (std::ranges::count_if(pods, &Pod::is_active) == 1)
      rivals = cordon_rivals(**std::ranges::find_if(pods, &Pod::is_active), choose, trial);
    trial.evict(kind, node, std::move(pods));
    for (const Symbol each : rivals) trial.uncordon(each);
  };
}

}  // namespace

Evict with_random_ties(std::uint64_t seed) {
  return steering([seed](const Pod& pod, std::span<const NodeTotal> totals) {
    const std::uint64_t draw = stable_hash(pod.name, mix_bits(seed));
    const auto rank = [draw](const NodeTotal& each) {
      return std::pair(each.total, stable_hash(each.node.text(), draw));
    };
    return std::ranges::max(totals, {}, rank).node;
  });
}

Evict steered_as_in(const MovePlan& plan) {
  absl::flat_hash_map<std::string, Symbol> planned;
  for (const Decision& each : plan.moves()) planned[each.pod->full_name()] = each.node;
  return steering([planned = std::move(planned)](const Pod& pod, std::span<const NodeTotal> /*totals*/) {
    const Symbol* node = find_in(planned, pod.full_name());
    return node != nullptr ? *node : Symbol();
  });
}

}  // namespace berth::plan
