#pragma once

#include "host/solver/match/row.h"

namespace berth {

/// Finds the nodes that are short of a resource. It keeps each column's extremes for each word of
/// nodes, and these settle most words of a full cluster without a look at the nodes.
class Shortages {
 public:
  explicit Shortages(const ReserveContext& context);

  /// Marks the nodes in `among` whose column holds less than `amount`, and counts them.
  std::int32_t find(Column column, std::int64_t amount, std::span<const Word> among, std::span<Word> found);

 private:
  struct Extent {
    std::int64_t least;
    std::int64_t most;
  };
  struct Summary {
    std::vector<Extent> words;
    JournalCursor cursor;
  };

  std::span<const Extent> extents(Column column);

  const ReserveContext& context_;
  std::vector<Summary> columns_;
  AlignedVector<Word> unsettled_;
};

}  // namespace berth
