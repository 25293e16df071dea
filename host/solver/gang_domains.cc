#include "host/solver/gang_domains.h"

#include "host/rules/room.h"
#include "host/solver/node_masks.h"
#include "host/solver/preemption/victim_index.h"

namespace berth {

void GangDomains::list_domains(Symbol key) {
  const NodeTable& nodes = state_.nodes();
  key_ = key;
  topology_ = &state_.topologies().topology(key, false);
  shape_ = -1;
  domains_.clear();
  for (DomainId domain = 0; domain < topology_->domain_count(); ++domain) {
    const std::span<const NodeId> members = topology_->labelled_nodes[domain];
    const auto present = std::ranges::find_if(members, [&](NodeId node) { return nodes.is_present(node); });
    if (present != members.end()) domains_.push_back({key, nodes.last_node(*present)->labels.get(key), 0, domain});
  }
  std::ranges::sort(domains_, std::less{}, &GangDomain::value);
}

void GangDomains::start(ShapeId shape) {
  const Tables& tables = context_.queue.tables();
  const ShapeNotes& notes = context_.queue.notes(shape);
  shape_ = shape;
  open_.assign(topology_->labelled.begin(), topology_->labelled.end());
  AlignedVector<Word> passing(tables.word_count);
  const Range present{tables.shapes[shape].eligible.begin, notes.stage(ShapeNotes::kNamed).begin};
  for (const Range expression : {present, notes.stage(ShapeNotes::kCordon), notes.stage(ShapeNotes::kTaints),
                                 notes.stage(ShapeNotes::kOwnAffinity)}) {
    context_.host.evaluate(tables, expression, passing.data());
    std::ranges::transform(open_, passing, open_.begin(), std::bit_and{});
  }
  room_by_node_.assign(tables.padded_nodes(), 0);
  sums_.assign(topology_->domain_count(), {});
  for_each_node(open_, [this](NodeId node) { measure(node); });
}

template <class FreeOf>
std::int64_t GangDomains::room_on(NodeId node, const FreeOf& free_of) const {
  if (!contains(open_.data(), node)) return 0;
  const Tables& tables = context_.queue.tables();
  std::int64_t room = kPlentyOfRoom;
  for (const Ask& ask : slice(tables.asks, tables.shapes[shape_].fit))
    room = limit_room(room, free_of(ask), ask.amount);
  return room;
}

void GangDomains::measure(NodeId node) {
  const std::int64_t room =
      room_on(node, [&](const Ask& ask) { return context_.queue.tables().column(ask.free)[node]; });
  const std::int64_t old = std::exchange(room_by_node_[node], room);
  Sums& sums = sums_[topology_->domain_of[node]];
  sums = {sums.room + room - old, sums.whole_pods + room / kRoomForOne - old / kRoomForOne};
}

std::vector<GangDomain> GangDomains::list(Symbol key, ShapeId shape) {
  if (key != key_) list_domains(key);
  const auto changed = cursor_.advance(context_.journal());
  if (shape != shape_ || !changed) {
    start(shape);
  } else {
    for (const NodeId node : *changed) measure(node);
  }
  for (GangDomain& each : domains_) each.room = sums_[each.number].room;
  return domains_;
}

std::int64_t GangDomains::most_that_fit(const AttemptLimits& limits, std::int32_t priority) {
  if (!limits.may_preempt) return sums_[limits.domain->number].whole_pods;
  auto& index = state_.derived<VictimIndex>();
  index.catch_up();
  RoomWithoutVictims& emptied = index.room_below(priority);
  std::int64_t pods = 0;
  for (const NodeId node : topology_->labelled_nodes[limits.domain->number])
    pods += room_on(node, [&](const Ask& ask) { return emptied.free(context_.queue.tables(), ask.free)[node]; }) /
            kRoomForOne;
  return pods;
}

std::span<const Word> GangDomains::mask_of(const GangDomain& domain) {
  mask_.assign(context_.queue.tables().word_count, 0);
  if (domain.number == GangDomain::kNone) return mask_;
  for (const NodeId node : topology_->labelled_nodes[domain.number]) set_bit(mask_, node, true);
  return mask_;
}

}  // namespace berth
