#pragma once

#include "host/solver/row.h"

namespace berth {

/// Finds a pod's best node from a shortlist that was matched a few placements ago.
class ShortlistRepair {
 public:
  explicit ShortlistRepair(const ReserveContext& context)
      : context_(context), touched_at_(context.queue.tables().padded_nodes()) {}

  /// The backend has just matched a batch against the cluster as it is.
  void begin_batch();
  /// A pod has left a node, so the batch's lists prove nothing.
  void note_departure() { lists_hold_ = false; }

  /// kNoNode if the pod fits nowhere.
  NodeId best_node(const ShortlistJob& job);

 private:
  std::optional<Key> repair(const ShortlistJob& job) const;

  const ReserveContext& context_;
  std::size_t batch_start_ = 0;
  std::size_t journal_read_ = 0;
  std::vector<std::uint32_t> touched_at_;  ///< By node: the journal's size after its last entry.
  bool lists_hold_ = true;
};

}  // namespace berth
