#pragma once

#include "host/solver/preemption/resource_trial.h"

namespace berth {

/// A node on which to preempt. Less is better.
struct NodeCost {
  EvictionCost cost = EvictionCost::never();
  std::int32_t name_rank = 0;
  NodeId node = kNoNode;

  auto operator<=>(const NodeCost&) const = default;
};

/// The least that making room could cost on each node, and in each word of nodes, for pods of one priority and about
/// one size. Whatever has a floor above the best cost so far need not be tried.
///
/// A floor starts rough, and is made exact when a search first has to look at it.
class CostFloors {
 public:
  /// The cluster, for one search.
  struct View {
    const Tables& tables;
    std::span<PotentialVictims> victims;
    std::span<const std::int32_t> allowed;
    const Journal<NodeId>& changes;
  };

  CostFloors(Brackets brackets, std::int32_t priority) : brackets_(std::move(brackets)), priority_(priority) {}

  /// For a request within the brackets, among nodes where it lacks only resources.
  NodeCost cheapest(const View& view, const Brackets& request, std::span<const Word> among);

 private:
  ResourceTrial trial_on(const View& view, NodeId node, const Brackets& brackets) const;
  void mark_stale(const View& view);
  void refresh(const View& view, std::int32_t word);
  void find_least(std::int32_t word);
  void search(const View& view, const Brackets& request, std::int32_t word, Word among, NodeCost& best);

  Brackets brackets_;
  std::int32_t priority_;
  JournalCursor cursor_;
  std::vector<NodeCost> by_node_;
  std::vector<NodeCost> by_word_;
  std::vector<Word> stale_;
  std::vector<Word> rough_;
};

}  // namespace berth
