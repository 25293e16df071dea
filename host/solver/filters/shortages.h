#pragma once

#include "host/solver/reserve_context.h"

namespace berth {

/// Finds the nodes that are short of one resource. It keeps the extremes for each word of nodes, and these settle most
/// words of a full cluster without a look at the nodes.
class Shortages {
 public:
  /// The amounts by node, and the journal that names each node whose amount changes.
  struct Amounts {
    const std::int64_t* by_node;
    const Journal<NodeId>& changes;
  };

  /// Marks the nodes in `among` that have less than `amount`, and counts them.
  std::int32_t find(const ReserveContext& context, Amounts amounts, std::int64_t amount, std::span<const Word> among,
                    std::span<Word> found);

 private:
  struct Extent {
    std::int64_t least;
    std::int64_t most;
  };

  void catch_up(Amounts amounts, std::int32_t word_count);

  std::vector<Extent> words_;
  JournalCursor cursor_;
  std::size_t widenings_ = 0;
  AlignedVector<Word> unsettled_;
};

inline Objection lack_of(ResourceId resource, const NodeTable& nodes) {
  return resource == kPods ? Objection{Reason::kTooManyPods}
                           : Objection{Reason::kInsufficient, nodes.resource_name(resource)};
}

/// For the state's own columns.
struct ColumnShortages final : DerivedState {
  explicit ColumnShortages(const ClusterState& /*state*/) {}
  absl::flat_hash_map<Column, Shortages> by_column;
};

}  // namespace berth
