#pragma once

#include "host/solver/match/row.h"

namespace berth {

/// Finds a pod's best node from a shortlist that was matched a few placements ago.
class ShortlistRepair {
 public:
  explicit ShortlistRepair(const ReserveContext& context) : context_(context), solve_start_(context.journal().end()) {
    cursor_.advance(context.journal());
  }

  /// The lists that follow were matched when the journal ended here, or later.
  void begin_batch(std::size_t journal_end) { batch_start_ = journal_end; }

  /// kNoNode if the pod fits nowhere.
  NodeId best_node(const ShortlistJob& job);

 private:
  std::optional<Key> repair(const ShortlistJob& job) const;

  const ReserveContext& context_;
  std::size_t solve_start_;
  std::size_t batch_start_ = 0;
  JournalCursor cursor_;
  std::vector<std::uint32_t> touched_at_;  ///< By node: the end of its last entry, counted from the solve's start.
};

}  // namespace berth
