#include "host/solver/room_index.h"

#include "host/solver/node_masks.h"

namespace berth {

RoomIndex::Nodes& RoomIndex::catch_up(ShapeId shape) {
  const Tables& tables = context_.queue.tables();
  if (!shapes_[shape]) {
    shapes_[shape] = std::make_unique<Nodes>(Nodes{.eligible = AlignedVector<Word>(tables.word_count)});
    context_.host.evaluate(tables, tables.shapes[shape].eligible, shapes_[shape]->eligible.data());
  }
  Nodes& nodes = *shapes_[shape];
  const auto changed = nodes.cursor.advance(context_.journal());
  if (!changed || std::ssize(*changed) > tables.padded_nodes()) {
    nodes.not_known_full.assign(nodes.eligible.begin(), nodes.eligible.end());
    return nodes;
  }
  for (const NodeId node : *changed)
    nodes.not_known_full[word_of(node)] |= nodes.eligible[word_of(node)] & bit_of(node);
  return nodes;
}

bool RoomIndex::has_room(ShapeId shape, std::int64_t pods) {
  const Nodes* known = shapes_[shape].get();
  if (known != nullptr && pods >= known->too_many && context_.state.last_departure() <= known->too_many_at)
    return false;
  Nodes& nodes = catch_up(shape);
  const std::int64_t room = count_room(shape, pods, nodes.not_known_full);
  if (room < pods) std::tie(nodes.too_many, nodes.too_many_at) = std::pair(room + 1, context_.journal().end());
  return room == pods;
}

/// Up to so many pods. It takes the nodes that it finds full out of the mask.
std::int64_t RoomIndex::count_room(ShapeId shape, std::int64_t most, std::span<Word> open) const {
  std::int64_t pods = most;
  const Tables& tables = context_.queue.tables();
  const std::span<const Ask> asks = slice(tables.asks, tables.shapes[shape].fit);
  for (std::int32_t word = 0; word < tables.word_count; ++word) {
    for (Word nodes = open[word]; nodes != 0; nodes &= nodes - 1) {
      const NodeId node = word * kWordBits + std::countr_zero(nodes);
      const auto free_of = [&](const Ask& ask) { return tables.column(ask.free)[node]; };
      if (std::ranges::any_of(asks, [&](const Ask& ask) { return free_of(ask) < ask.amount; })) {
        set_bit(open, node, false);
        continue;
      }
      std::int64_t room = pods;
      for (const Ask& ask : asks) {
        if (room > 1 && ask.amount > 0) room = std::min(room, free_of(ask) / ask.amount);
      }
      if ((pods -= room) == 0) return most;
    }
  }
  return most - pods;
}

}  // namespace berth
