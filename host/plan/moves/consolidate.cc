#include "host/plan/moves/consolidate.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "host/plan/moves/removal_search.h"
#include "host/plan/moves/robustness.h"

namespace berth::plan {
namespace {

/// The pending pods that get a node today, without preempting. Nominees have their room kept in any case.
std::vector<const Pod*> pending_pods_that_fit(TrialCluster& base) {
  std::erase_if(base.queue, [](const Pod* pod) { return !pod->nominated.empty(); });
  PlanTrial trial(base, PlanTrial::Undo::kEncodeAgain);
  trial.place_last(base.queue);
  const MovePlan placed = std::move(trial).finish();
  std::vector<const Pod*> fitting;
  for (const auto& [pod, node] : placed.placed_last) fitting.push_back(pod);
  return fitting;
}

void explain_kept_candidates(const RepairedRemoval& best, const RemovalCandidates& candidates,
                             std::vector<Consolidation::Kept>& kept) {
  absl::flat_hash_map<Symbol, std::int64_t> arrivals;
  for (const Decision& each : best.plan.drain.played.placements) ++arrivals[each.node];
  for (const auto& [pod, node] : best.plan.placed_last) ++arrivals[node];
  const Amounts spare = candidates.spare_without(best.removal);
  for (const std::size_t place : candidates.others(best.removal)) {
    const Symbol node = candidates[place].node->name;
    if (const Setback* setback = find_in(best.setbacks, place)) {
      kept.push_back({node, "without it, " + setback->reason, setback->is_not_modelled});
    } else if (const Symbol lacking = candidates.lacking(spare - candidates[place].free - candidates[place].load);
               !lacking.empty()) {
      kept.push_back({node, fmt::format("without it, the other nodes have too little {} in total", lacking.text())});
    } else if (arrivals[node] > 0) {
      kept.push_back({node, fmt::format("it takes {} in this plan", counted(arrivals[node], "pod"))});
    } else {
      kept.push_back({node, "it is kept as spare room; a greater --effort might show that it can go"});
    }
  }
}

}  // namespace

Consolidation consolidate(const MoveOptions& options, const Cluster& cluster, const Engine& engine) {
  const std::vector<const Node*> selected = options.selected_nodes(cluster);
  TrialCluster base(cluster, MoveOptions::drain_options(), cluster.queue(), engine);
  Consolidation result{.pending_left_out = std::ssize(base.queue)};
  base.queue = pending_pods_that_fit(base);
  result.pending_left_out -= std::ssize(base.queue);

  std::vector<RemovalCandidate> unhindered;
  const Obstacles obstacles(base, options);
  for (const Node* node : selected) {
    auto [movable, obstacle] = obstacles.examine(*node);
    if (obstacle.empty()) {
      unhindered.push_back({node, std::move(movable)});
    } else {
      result.kept.push_back({node->name, std::move(obstacle)});
    }
  }
  AmountTable table(cluster);
  const RemovalCandidates candidates(std::move(unhindered), base, table);

  RepairedRemoval best;
  // A node's pods are too few to repay waking other threads.
  tbb::task_arena(1).execute([&] {
    best = repair_removal(candidates.first_guess(), candidates, base, table, options.on_progress);
    enlarge_removal(best, candidates, base, Allowance(options));
    result.robustness = make_robust(best, candidates, base, Allowance(options));
  });
  explain_kept_candidates(best, candidates, result.kept);
  std::ranges::sort(result.kept, {}, [](const Consolidation::Kept& each) { return each.node.text(); });
  result.plan = std::move(best.plan);
  return result;
}

}  // namespace berth::plan
