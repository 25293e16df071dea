#include "host/encode/pods/shapes.h"

namespace berth {
namespace {

template <class T>
absl::string_view bytes_of(std::span<const T> values) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// A shape's stretch of each pool.
struct Stretches {
  const Shape& shape;
  const ShapeNotes& notes;
  std::span<const Preference> preferences;
  std::span<const Instruction> code;
  std::span<const Ask> asks;

  Stretches(const ShapePools& pools, ShapeId id)
      : shape(pools.shapes[id]),
        notes(pools.notes[id]),
        preferences(slice<const Preference>(pools.preferences, {shape.taints.begin, shape.images.end})),
        code(slice<const Instruction>(
            pools.code,
            {shape.eligible.begin, (preferences.empty() ? shape.eligible : preferences.back().expression).end})),
        asks(slice<const Ask>(pools.asks, {shape.fit.begin, shape.balanced.end})) {}

  auto outline() const {
    auto stages = notes.stage_starts;
    for (std::int32_t& start : stages) start -= shape.eligible.begin;
    return std::tuple(shape.scoring, shape.images.empty() ? 0 : shape.containers, stages, shape.fit.size(),
                      shape.scored.size(), shape.taints.size(), shape.affinity.size(), bytes_of(code), bytes_of(asks));
  }

  bool operator==(const Stretches& other) const {
    return outline() == other.outline() &&
           std::ranges::equal(preferences, other.preferences, {}, &Preference::weight, &Preference::weight);
  }
};

void shift(std::initializer_list<Range*> ranges, std::int32_t by) {
  for (Range* range : ranges) *range = {range->begin + by, range->end + by};
}

void append(const Stretches& from, ShapePools& pools) {
  Shape& shape = pools.shapes.emplace_back(from.shape);
  const std::int32_t code_shift = next_id(pools.code) - shape.eligible.begin;
  shift({&shape.eligible}, code_shift);
  shift({&shape.fit, &shape.scored, &shape.balanced}, next_id(pools.asks) - shape.fit.begin);
  shift({&shape.taints, &shape.affinity, &shape.images}, next_id(pools.preferences) - shape.taints.begin);
  for (std::int32_t& start : pools.notes.emplace_back(from.notes).stage_starts) start += code_shift;
  for (const Preference& each : from.preferences) shift({&pools.preferences.emplace_back(each).expression}, code_shift);
  pools.code.insert(pools.code.end(), from.code.begin(), from.code.end());
  pools.asks.insert(pools.asks.end(), from.asks.begin(), from.asks.end());
}

}  // namespace

void ShapePools::reserve(std::size_t count) {
  shapes.reserve(count);
  notes.reserve(count);
  code.reserve(count * 40);
  asks.reserve(count * 8);
  preferences.reserve(count * 4);
}

std::size_t ShapePools::hash(ShapeId id) const {
  const Stretches parts(*this, id);
  std::uint64_t weights = parts.shape.scoring;
  for (const Preference& each : parts.preferences) weights = weights * 101 + each.weight;
  return absl::HashOf(bytes_of(parts.code), bytes_of(parts.asks), weights);
}

ShapeTable::ShapeTable(const SchedulerConfig& config) {
  for (std::size_t index = 0; index <= config.profiles.size(); ++index) {
    const Profile& profile = config.profile(index);
    scorings_.push_back({
        .strategy = profile.strategy,
        .curve = appended(curves_, [&] { curves_.insert(curves_.end(), profile.curve.begin(), profile.curve.end()); }),
        .fit_weight = profile.weight(Plugin::kNodeResourcesFit),
        .balance_weight = profile.weight(Plugin::kBalancedAllocation),
        .taint_weight = profile.weight(Plugin::kTaintToleration),
        .affinity_weight = profile.weight(Plugin::kNodeAffinity),
        .image_weight = profile.weight(Plugin::kImageLocality),
        .scores_balance_change = profile.rules().has(Since::kBalanceScoresTheChange),
        .tie_mask = profile.strategy == Strategy::kLeastAllocated ? kByPodsThenName : kByName,
    });
  }
}

void ShapeTable::reserve(std::size_t shapes) {
  pools_.reserve(shapes);
  shape_ids_.reserve(shapes);
}

ShapeId ShapeTable::add(const ShapePools& drafts, ShapeId draft, std::size_t hash) {
  const Stretches parts(drafts, draft);
  const ShapeId id = shape_ids_.find_or_add(hash, next_id(pools_.shapes),
                                            [&](ShapeId other) { return parts == Stretches(pools_, other); });
  if (id == next_id(pools_.shapes)) append(parts, pools_);
  return id;
}

Range ShapeTable::add_expression(const Code& expression) {
  Code& code = pools_.code;
  const auto [entry, is_new] = expressions_.try_emplace(expression);
  if (is_new) entry->second = appended(code, [&] { code.insert(code.end(), expression.begin(), expression.end()); });
  return entry->second;
}

void ShapeTable::fill(Tables& tables) const {
  tables.shapes = pools_.shapes;
  tables.code = pools_.code;
  tables.asks = pools_.asks;
  tables.preferences = pools_.preferences;
  tables.scorings = scorings_;
  tables.curves = curves_;
}

}  // namespace berth
