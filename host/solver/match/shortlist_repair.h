#pragma once

#include "host/solver/match/row.h"

namespace berth {

/// Finds a pod's best node from a shortlist that was matched a few placements ago.
class ShortlistRepair {
 public:
  explicit ShortlistRepair(const ReserveContext& context) : context_(context) {}

  /// The lists that follow were matched when the journal had so many entries, or later.
  void begin_batch(std::size_t journal_size) { batch_start_ = journal_size; }
  /// A pod has left a node, so earlier lists prove nothing. The journal must have its entry.
  void note_departure() { departed_at_ = context_.journal.size(); }

  /// kNoNode if the pod fits nowhere.
  NodeId best_node(const ShortlistJob& job);

 private:
  std::optional<Key> repair(const ShortlistJob& job) const;

  const ReserveContext& context_;
  std::size_t batch_start_ = 0;
  std::size_t journal_read_ = 0;
  std::vector<std::uint32_t> touched_at_;  ///< By node: the journal's size after its last entry.
  std::size_t departed_at_ = 0;
};

}  // namespace berth
