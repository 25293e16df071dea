#include "host/solver/preemption/node_search.h"

namespace berth {

void NodeSearch::consider(NodeId node, const PotentialVictims& victims) {
  if (best_.cost.starts_with_priority() && victims.lowest_priority() > best_.cost.top_priority) return;
  if (victims.has_gang_members()) {
    if (!among_gangs_) among_gangs_.emplace(attempt_);
    const std::optional<Eviction> eviction = among_gangs_->choose(node, victims, trial_);
    if (eviction && !eviction->victims.empty()) offer(node, eviction->cost());
    return;
  }
  trial_.start(node);
  const std::span<const PodInfo> lower = victims.below(attempt_.pod.pod_template->priority);
  const std::optional<VictimChoice> choice = choose_victims(trial_, lower, attempt_.context.state.budgets().allowed());
  if (choice && !choice->victims.empty()) offer(node, cost_of(*choice, lower));
}

void NodeSearch::offer(NodeId node, const EvictionCost& cost) {
  best_ = std::min(best_, {cost, name_rank_of(attempt_.context.queue.tables().column(kTieBreakColumn)[node]), node});
}

}  // namespace berth
