#include "host/solver/preemption/cost_floors.h"

#include "host/solver/node_masks.h"

namespace berth {

ResourceTrial CostFloors::trial_on(const View& view, NodeId node, const Brackets& brackets) const {
  PotentialVictims& victims = view.victims[node];
  return {victims, victims.reprieve_order(priority_, view.allowed), brackets, view.tables, node};
}

void CostFloors::mark_stale(const View& view) {
  if (const auto changed = cursor_.advance(view.changes)) {
    for (const NodeId node : *changed) set_bit(stale_, node, true);
    return;
  }
  by_node_.assign(view.victims.size(), {});
  by_word_.assign(view.tables.word_count, {});
  stale_.assign(view.tables.word_count, 0);
  rough_ = stale_;
  for (NodeId node = 0; node < next_id(by_node_); ++node) set_bit(stale_, node, true);
}

void CostFloors::refresh(const View& view, std::int32_t word) {
  const NodeId least = by_word_[word].node;
  for_each_node_in(word, stale_[word], [&](NodeId node) {
    by_node_[node] = {trial_on(view, node, brackets_).rough_floor(),
                      name_rank_of(view.tables.column(kTieBreakColumn)[node]), node};
    by_word_[word] = std::min(by_word_[word], by_node_[node]);
  });
  if (least != kNoNode && contains(stale_.data(), least)) find_least(word);
  rough_[word] |= std::exchange(stale_[word], 0);
}

void CostFloors::find_least(std::int32_t word) {
  const auto from_word = std::span(by_node_).subspan(std::size_t{kWordBits} * word);
  by_word_[word] = *std::ranges::min_element(from_word.first(std::min<std::size_t>(from_word.size(), kWordBits)));
}

void CostFloors::search(const View& view, const Brackets& request, std::int32_t word, Word among, NodeCost& best) {
  const NodeId least = by_word_[word].node;
  const auto consider = [&](NodeId node) {
    NodeCost& floor = by_node_[node];
    if (floor < best && contains(rough_.data(), node)) {
      floor.cost = trial_on(view, node, brackets_).floor();
      set_bit(rough_, node, false);
    }
    if (floor >= best) return;
    best = std::min(best,
                    {request == brackets_ ? floor.cost : trial_on(view, node, request).floor(), floor.name_rank, node});
  };
  if ((among & bit_of(least)) != 0) consider(least);
  if (best > by_word_[word]) for_each_node_in(word, among & ~bit_of(least), consider);
  if (by_node_[least] != by_word_[word]) find_least(word);
}

NodeCost CostFloors::cheapest(const View& view, const Brackets& request, std::span<const Word> among) {
  mark_stale(view);
  std::int32_t likeliest = 0;
  for (std::int32_t word = 0; word < next_id(among); ++word) {
    if (among[word] == 0) continue;
    if (stale_[word] != 0) refresh(view, word);
    if (among[likeliest] == 0 || by_word_[word] < by_word_[likeliest]) likeliest = word;
  }
  NodeCost best;
  const auto visit = [&](std::int32_t word) {
    if (among[word] != 0 && by_word_[word] < best) search(view, request, word, among[word], best);
  };
  visit(likeliest);
  for (std::int32_t word = 0; word < next_id(among); ++word) {
    if (word != likeliest) visit(word);
  }
  return best;
}

}  // namespace berth
