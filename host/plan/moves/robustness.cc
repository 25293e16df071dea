#include "host/plan/moves/robustness.h"

#include "host/base/stable_hash.h"
#include "host/plan/moves/ties.h"

namespace berth::plan {
namespace {

/// Lower turns are evicted first.
using TurnOf = std::function<std::uint64_t(const Pod&)>;

DrainNode pod_by_pod(TurnOf turn_of, Evict evict) {
  return [turn_of = std::move(turn_of), evict = std::move(evict)](const RemovalCandidate& node, PlanTrial& trial) {
    const Symbol name = node.node->name;
    std::vector<EvictionUnit> units = node.movable;
    std::ranges::stable_sort(units, {}, [&](const EvictionUnit& each) { return turn_of(*each.front()); });
    if (!units.empty()) units.pop_back();  // The drain takes the last.
    for (const EvictionUnit& each : units) {
      evict(trial, Action::Kind::kEvict, name, {each.begin(), each.end()});
      if (trial.setback()) return;
    }
    evict(trial, Action::Kind::kDrain, name, trial.pods_to_evict(name));
  };
}

}  // namespace

Robustness make_robust(RepairedRemoval& best, const RemovalCandidates& candidates, TrialCluster& base,
                       const Allowance& allowance) {
  constexpr std::uint64_t kMostSamples = 64;
  constexpr double kCostOfSteering = 8;  // For each pod, in pods that are simply placed.
  // On a larger cluster kube-scheduler scores only some of the nodes, so to settle ties settles little.
  constexpr std::size_t kMostNodesAllScored = 100;
  const std::vector<Decision>& moves = best.plan.drain.played.placements;
  if (moves.empty()) return Robustness::kRobust;
  const double cost = kCostOfSteering * static_cast<double>(moves.size()) + static_cast<double>(base.queue.size());
  if (!allowance.has(cost)) return Robustness::kUnchecked;

  const auto always_holds = [&](const std::function<TurnOf(std::uint64_t)>& order_for) {
    Allowance left = allowance;
    for (std::uint64_t seed = 0; seed < kMostSamples && left.has(cost); ++seed, left.spend(cost)) {
      if (!try_removal(best.removal, candidates, base, pod_by_pod(order_for(seed), with_random_ties(seed))).plan)
        return false;
    }
    return true;
  };
  const auto shuffled = [](std::uint64_t seed) -> TurnOf {
    return [seed](const Pod& pod) { return stable_hash(pod.name, seed); };
  };
  if (always_holds(shuffled)) return Robustness::kRobust;

  absl::flat_hash_map<std::string, std::uint64_t> turns;
  for (const Decision& each : moves) turns.try_emplace(each.pod->full_name(), turns.size());
  const auto as_planned = [&](const Pod& pod) { return turns[pod.full_name()]; };
  const bool ties_matter = !always_holds([&](std::uint64_t /*seed*/) { return TurnOf(as_planned); });
  if (ties_matter && base.cluster.nodes.size() > kMostNodesAllScored) return Robustness::kFragile;
  const Evict evict = ties_matter ? steered_as_in(best.plan) : &PlanTrial::evict;
  std::optional<MovePlan> guided = try_removal(best.removal, candidates, base, pod_by_pod(as_planned, evict)).plan;
  if (!guided) return Robustness::kFragile;
  best.plan = std::move(*guided);
  return Robustness::kPodByPod;
}

}  // namespace berth::plan
