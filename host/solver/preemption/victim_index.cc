#include "host/solver/preemption/victim_index.h"

#include "host/solver/node_masks.h"

namespace berth {

void VictimIndex::remove_pod(const Pod& pod, NodeId node) {
  if (node >= next_id(by_node_)) return;
  const std::span<const PodInfo> listed = by_node_[node].all();
  const auto info = std::ranges::find(listed, &pod, &PodInfo::pod);
  if (info == listed.end()) return;
  for (const std::int32_t budget : info->budgets()) --pods_of_budget_[budget][node];
  by_node_[node].remove(*info);
}

template <class FootprintOf>
void VictimIndex::add_missing(NodeId node, const FootprintOf& footprint_of) {
  PotentialVictims& victims = by_node_[node];
  absl::InlinedVector<PodId, 32> listed;
  for (const PodInfo& each : victims.all()) listed.push_back(each.id);
  std::ranges::sort(listed);
  bool is_complete = true;
  state_.pods().for_each_on(node, [&](PodId id, const BoundPod& each) {
    const bool is_new = each.placed_in_solve == state_.solve_number();
    is_complete &= !is_new;
    if (is_new || std::ranges::binary_search(listed, id)) return;
    for (const std::int32_t budget : victims.add({*each.pod, id, footprint_of(*each.pod), state_}).budgets())
      ++pods_of_budget_[budget][node];
  });
  victims.sort();
  set_bit(with_gang_members_, node, victims.has_gang_members());
  if (!is_complete) incomplete_.push_back(node);
}

void VictimIndex::catch_up() {
  const bool is_new_solve = std::exchange(solve_, state_.solve_number()) != state_.solve_number();
  const auto changed = cursor_.advance(state_.journal());
  if (!changed) return rebuild();
  std::vector<NodeId> nodes = is_new_solve ? std::exchange(incomplete_, {}) : std::vector<NodeId>{};
  nodes.insert(nodes.end(), changed->begin(), changed->end());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  for (const NodeId node : nodes) {
    add_missing(node, [this](const Pod& pod) { return state_.footprint(pod); });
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
  floors_.clear();
  rooms_.clear();
  by_node_.clear();
  by_node_.resize(state_.nodes().slot_count());
  with_gang_members_.assign(state_.nodes().padded_slots() / kWordBits, 0);
  absl::flat_hash_map<std::pair<const PodTemplate*, bool>, Footprint> footprints;
  const auto footprint_of = [&](const Pod& pod) -> const Footprint& {
    const auto [entry, is_new] = footprints.try_emplace({pod.pod_template.get(), pod.terminating});
    return is_new ? entry->second = state_.footprint(pod) : entry->second;
  };
  for (NodeId node = 0; node < next_id(by_node_); ++node) add_missing(node, footprint_of);
}

/// A budget's change matters only to a node with more of its pods than it allowed, before or after.
void VictimIndex::follow_budgets() {
  const std::span<const std::int32_t> allowed = state_.budgets().allowed();
  if (std::ranges::equal(allowed, allowed_)) return;
  for (std::size_t budget = 0; budget < allowed.size(); ++budget) {
    if (allowed_[budget] == allowed[budget]) continue;
    const std::int32_t before = std::exchange(allowed_[budget], allowed[budget]);
    for (const auto& [node, pods] : pods_of_budget_[budget]) {
      if (pods <= std::min(before, allowed[budget])) continue;
      by_node_[node].forget_order();
      changes_.append(node);
    }
  }
}

RoomWithoutVictims& VictimIndex::room_below(std::int32_t priority) {
  constexpr std::size_t kMostPriorities = 32;
  if (rooms_.size() > kMostPriorities) rooms_.clear();
  return rooms_.try_emplace(priority, by_node_, changes_, priority).first->second;
}

std::size_t VictimIndex::most_floors() const {
  constexpr std::size_t kMostNodeFloors = std::size_t{1} << 21;
  constexpr std::size_t kMostClasses = 128;  // Each one costs a repair for every change.
  return std::min(kMostClasses, kMostNodeFloors / by_node_.size());
}

NodeCost VictimIndex::cheapest(const Tables& tables, const Brackets& size_class, std::int32_t priority,
                               const Brackets& request, std::span<const Word> among) {
  if (floors_.size() > most_floors()) floors_.clear();
  CostFloors& floors = floors_.try_emplace({size_class, priority}, size_class, priority).first->second;
  return floors.cheapest({tables, by_node_, allowed_, changes_}, request, among);
}

}  // namespace berth
