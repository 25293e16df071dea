#include "host/solver/preemption/victim_index.h"

namespace berth {

void VictimIndex::catch_up() {
  const bool is_new_solve = std::exchange(solve_, state_.solve_number()) != state_.solve_number();
  const auto changed = cursor_.advance(state_.journal());
  if (!changed) return rebuild();
  std::vector<NodeId> nodes = is_new_solve ? std::exchange(incomplete_, {}) : std::vector<NodeId>{};
  nodes.insert(nodes.end(), changed->begin(), changed->end());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  for (const NodeId node : nodes) {
    count_budgets(node, -1);
    list(node);
    changes_.append(node);
  }
  follow_budgets();
  changes_.keep_at_least(by_node_.size());
}

void VictimIndex::rebuild() {
  const std::span<const std::int32_t> allowed = state_.budgets().allowed();
  allowed_.assign(allowed.begin(), allowed.end());
  pods_of_budget_.assign(allowed.size(), {});
  incomplete_.clear();
  by_node_.resize(state_.nodes().slot_count());
  for (NodeId node = 0; node < next_id(by_node_); ++node) list(node);
  changes_.invalidate();
}

void VictimIndex::list(NodeId node) {
  if (!by_node_[node].list(state_, node)) incomplete_.push_back(node);
  count_budgets(node, 1);
}

void VictimIndex::count_budgets(NodeId node, int pods) {
  for (const PodInfo& info : by_node_[node].all()) {
    for (const std::int32_t budget : info.budgets()) pods_of_budget_[budget][node] += pods;
  }
}

/// A budget's change matters only to a node with more of its pods than it allowed, before or after.
void VictimIndex::follow_budgets() {
  const std::span<const std::int32_t> allowed = state_.budgets().allowed();
  for (std::size_t budget = 0; budget < allowed.size(); ++budget) {
    const std::int32_t before = std::exchange(allowed_[budget], allowed[budget]);
    if (before == allowed[budget]) continue;
    for (const auto& [node, pods] : pods_of_budget_[budget]) {
      if (pods <= std::min(before, allowed[budget])) continue;
      by_node_[node].forget_non_violating();
      changes_.append(node);
    }
  }
}

VictimIndex::Floors& VictimIndex::floors(const Brackets& brackets, std::int32_t priority, std::size_t most_kept) {
  if (floors_.size() > most_kept) floors_.clear();
  return floors_[{brackets, priority}];
}

}  // namespace berth
