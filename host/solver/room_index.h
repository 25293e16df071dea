#pragma once

#include "host/solver/reserve_context.h"

namespace berth {

/// Says whether the nodes have the resources for so many pods of a shape, without scoring any. A full cluster is asked
/// again at each departure, and then only the nodes that have changed are looked at.
class RoomIndex {
 public:
  explicit RoomIndex(const ReserveContext& context)
      : context_(context), shapes_(context.queue.tables().shapes.size()) {}

  bool has_room(ShapeId shape, std::int64_t pods);

 private:
  struct Nodes {
    JournalCursor cursor;
    AlignedVector<Word> eligible;
    std::vector<Word> not_known_full;
    std::int64_t too_many = INT64_MAX;  ///< So many did not fit, when the journal ended here:
    std::size_t too_many_at = 0;
  };

  Nodes& catch_up(ShapeId shape);
  std::int64_t count_room(ShapeId shape, std::int64_t most, std::span<Word> open) const;

  const ReserveContext& context_;
  std::vector<std::unique_ptr<Nodes>> shapes_;
};

}  // namespace berth
