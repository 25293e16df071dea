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
  };

  Nodes& catch_up(ShapeId shape);

  const ReserveContext& context_;
  std::vector<std::unique_ptr<Nodes>> shapes_;
};

}  // namespace berth
