#include "host/solver/preemption/room_without_victims.h"

#include "host/solver/node_masks.h"

namespace berth {

template <class Repair>
void RoomWithoutVictims::catch_up(JournalCursor& cursor, const Repair& repair) const {
  if (const auto changed = cursor.advance(changes_)) {
    std::ranges::for_each(*changed, repair);
  } else {
    for (NodeId node = 0; node < next_id(victims_); ++node) repair(node);
  }
}

std::span<const Word> RoomWithoutVictims::nodes_with_victims(const Tables& tables) {
  with_victims_.resize(tables.word_count);
  catch_up(cursor_,
           [this](NodeId node) { set_bit(with_victims_, node, victims_[node].lowest_priority() < priority_); });
  return with_victims_;
}

std::span<const std::int64_t> RoomWithoutVictims::free(const Tables& tables, Column column) {
  Free& own = columns_[column];
  own.by_node.resize(tables.padded_nodes());
  catch_up(own.cursor, [&](NodeId node) {
    std::int64_t amount = tables.column(column)[node];
    for (const PodInfo& each : victims_[node].below(priority_)) amount += each.takes(column);
    own.by_node[node] = amount;
  });
  return own.by_node;
}

std::int32_t RoomWithoutVictims::find_short(const ReserveContext& context, const Ask& ask, std::span<const Word> among,
                                            std::span<Word> found) {
  const std::int64_t* amounts = free(context.queue.tables(), ask.free).data();
  return columns_[ask.free].shortages.find(context, {amounts, changes_}, ask.amount, among, found);
}

}  // namespace berth
