#include "host/plan/moves/consolidate.h"

#include <fmt/format.h>

#include "host/base/stable_hash.h"
#include "host/plan/moves/removal_search.h"

namespace berth::plan {
namespace {

/// The pending pods that get a node today, without preempting. Nominees have their room kept in any case.
std::vector<const Pod*> pending_pods_that_fit(TrialCluster& base) {
  std::erase_if(base.queue, [](const Pod* pod) { return !pod->nominated.empty(); });
  PlanTrial trial(base);
  trial.place(base.queue);
  const MovePlan placed = std::move(trial).finish();
  std::vector<const Pod*> fitting;
  for (const Decision& each : placed.drain.played.placements) {
    if (!each.failure && each.victims.empty()) fitting.push_back(each.pod);
  }
  return fitting;
}

/// Whether the order in which the node's pods are placed can matter.
bool has_unlike_pods(const RemovalCandidate& node) {
  return std::ranges::any_of(node.movable, [&](const EvictionUnit& each) {
    return each.front()->pod_template != node.movable.front().front()->pod_template;
  });
}

/// In the order in which a drain would have them placed.
void drain_pod_by_pod(const RemovalCandidate& node, PlanTrial& trial) {
  std::vector<EvictionUnit> units = has_unlike_pods(node) ? node.movable : std::vector<EvictionUnit>{};
  std::ranges::stable_sort(units, {}, [](const EvictionUnit& each) {
    const Pod& pod = *each.front();
    return std::pair(pod.pod_template->owner.kind == OwnerKind::kJob, -std::int64_t{pod.pod_template->priority});
  });
  if (!units.empty()) units.pop_back();  // The drain takes the last.
  for (EvictionUnit& each : units) {
    trial.evict(Action::Kind::kEvict, node.node->name, std::move(each));
    if (trial.setback()) return;
  }
  trial.drain(node.node->name);
}

/// May give the removal a plan that evicts pod by pod.
Consolidation::Arrival secure_against_arrival(RepairedRemoval& best, const RemovalCandidates& candidates,
                                              TrialCluster& base, AmountTable& table, Allowance allowance) {
  using enum Consolidation::Arrival;
  constexpr std::uint64_t kOrders = 16;
  if (std::ranges::none_of(best.removal, [&](std::size_t place) { return has_unlike_pods(candidates[place]); }))
    return kAnyOrder;
  const auto pods = static_cast<double>(best.plan.drain.played.placements.size());
  if (!allowance.has(2 * pods)) return kUnchecked;
  for (std::uint64_t order = 0; order < kOrders && allowance.has(2 * pods); ++order) {
    const auto drain_in_order = [&](const RemovalCandidate& node, PlanTrial& trial) {
      std::vector<const Pod*> leaving = trial.pods_to_evict(node.node->name);
      // Small pods first is the order that most often leaves no room for a large one.
      std::ranges::stable_sort(leaving, {}, [&](const Pod* pod) {
        return order == 0 ? table.weight(table.requests(*pod))
                          : static_cast<double>(turn_of_workload(stable_hash(pod->name), order));
      });
      trial.evict(Action::Kind::kDrain, node.node->name, std::move(leaving));
    };
    allowance.spend(pods);
    if (try_removal(best.removal, candidates, base, drain_in_order).plan) continue;
    std::optional<MovePlan> ordered = try_removal(best.removal, candidates, base, drain_pod_by_pod).plan;
    if (!ordered) return kFragile;
    best.plan = std::move(*ordered);
    return kPodByPod;
  }
  return kAnyOrder;
}

void explain_kept_candidates(const RepairedRemoval& best, const RemovalCandidates& candidates,
                             std::vector<Consolidation::Kept>& kept) {
  absl::flat_hash_map<Symbol, std::int64_t> arrivals;
  for (const Decision& each : best.plan.drain.played.placements) ++arrivals[each.node];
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
      kept.push_back({node, "the search ended before it came to this node (use --effort to go on)"});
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

  RepairedRemoval best = repair_removal(candidates.first_guess(), candidates, base, table, options.on_progress);
  Allowance allowance(options);
  enlarge_removal(best, candidates, base, allowance);
  result.arrival = secure_against_arrival(best, candidates, base, table, Allowance(options));
  explain_kept_candidates(best, candidates, result.kept);
  std::ranges::sort(result.kept, {}, [](const Consolidation::Kept& each) { return each.node.text(); });
  result.plan = std::move(best.plan);
  return result;
}

}  // namespace berth::plan
