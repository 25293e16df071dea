#pragma once

#include "host/solver/filters/shortages.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// What each node would have free if every pod below one priority left it.
class RoomWithoutVictims {
 public:
  RoomWithoutVictims(std::span<const PotentialVictims> victims, const Journal<NodeId>& changes, std::int32_t priority)
      : victims_(victims), changes_(changes), priority_(priority) {}

  /// The nodes that have such pods.
  std::span<const Word> nodes_with_victims(const Tables& tables);
  std::span<const std::int64_t> free(const Tables& tables, Column column);
  /// As Shortages::find().
  std::int32_t find_short(const ReserveContext& context, const Ask& ask, std::span<const Word> among,
                          std::span<Word> found);

 private:
  struct Free {
    JournalCursor cursor;
    AlignedVector<std::int64_t> by_node;
    Shortages shortages;
  };

  template <class Repair>
  void catch_up(JournalCursor& cursor, const Repair& repair) const;

  std::span<const PotentialVictims> victims_;
  const Journal<NodeId>& changes_;
  std::int32_t priority_;
  JournalCursor cursor_;
  std::vector<Word> with_victims_;
  absl::flat_hash_map<Column, Free> columns_;
};

}  // namespace berth
