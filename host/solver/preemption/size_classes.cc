#include "host/solver/preemption/size_classes.h"

namespace berth {

Brackets brackets_of(std::span<const Ask> fit) {
  Brackets brackets;
  for (const Ask& ask : fit) brackets.push_back({ask.free, ask.amount, ask.amount});
  return brackets;
}

SizeClasses::SizeClasses(const ReserveContext& context, std::size_t most) : context_(context) {
  constexpr std::int64_t kFinestSteps = 128;
  for (std::int64_t steps = kFinestSteps; steps > 0 && !classify(steps, most);) steps /= 2;
}

/// Cuts the largest node's amount of each resource into steps. False, with no classes, if that makes too many.
bool SizeClasses::classify(std::int64_t steps, std::size_t most) {
  const Tables& tables = context_.queue.tables();
  using Cell = absl::InlinedVector<std::pair<Column, std::int64_t>, 4>;
  absl::flat_hash_map<Cell, std::int32_t> ids;
  std::vector<Brackets> classes;
  std::vector<std::int32_t> class_of_shape;
  for (const Shape& shape : tables.shapes) {
    const std::span<const Ask> asks = slice(tables.asks, shape.fit);
    Cell cell;
    for (const Ask& ask : asks) {
      const std::int64_t step = context_.state.nodes().most_allocatable(resource_of(ask.free)) / steps + 1;
      cell.emplace_back(ask.free, ask.amount / step);
    }
    const auto [entry, is_new] = ids.try_emplace(std::move(cell), next_id(classes));
    if (ids.size() > most) return false;
    Brackets& brackets = is_new ? classes.emplace_back() : classes[entry->second];
    brackets.resize(asks.size(), {.least = INT64_MAX});
    std::ranges::transform(brackets, asks, brackets.begin(), [](const Bracket& so_far, const Ask& ask) {
      return Bracket{ask.free, std::min(so_far.least, ask.amount), std::max(so_far.most, ask.amount)};
    });
    class_of_shape.push_back(entry->second);
  }
  classes_ = std::move(classes);
  class_of_shape_ = std::move(class_of_shape);
  return true;
}

Brackets SizeClasses::of(ShapeId shape) const {
  const Tables& tables = context_.queue.tables();
  return classes_.empty() ? brackets_of(slice(tables.asks, tables.shapes[shape].fit))
                          : classes_[class_of_shape_[shape]];
}

}  // namespace berth
