#pragma once

#include <bit>
#include <cstring>

#include "kernels/rules/node_score.h"

namespace berth {

/// An upper bound on a plain shape's key, at a fraction of the key's cost: the same formulas in single
/// precision and without divisions, nudged upwards before each rounding. It decides nothing. It only
/// rules nodes out, and the rest are scored exactly.
///
/// A bound is a short key: the total, and below it the rough tie-break.
template <class Target>
class Estimator {
 public:
  using Floats = typename Target::Floats;
  using Rough = typename Target::Rough;
  using Bounds = decltype(Floats{} < Floats{});
  static constexpr int kWidth = sizeof(Floats) / sizeof(float);
  static constexpr int kMostPreferences = 32;
  static constexpr std::int32_t kRuledOut = -1;

  /// With these limits no float exceeds 10^5, so a few dozen steps err by less than the nudges.
  BERTH_RULE static bool serves(const MatchedShape& matched) {
    return matched.shape.is_plain && matched.shape.mask_count() <= kMostPreferences &&
           weight_sum(matched.tables.scorings[matched.shape.scoring]) <= 1000;
  }

  BERTH_RULE Estimator(const MatchedShape& matched, const Extremes& extremes)
      : matched_(matched),
        scoring_(matched.tables.scorings[matched.shape.scoring]),
        asks_(matched.tables, matched.shape),
        tie_mask_(rough_tie_break(scoring_.tie_mask, kRoughByName)) {
    const Shape& shape = matched.shape;
    for (std::int32_t index = shape.taints.begin; index < shape.images.end; ++index)
      gains_[index - shape.taints.begin] = gain(index, extremes);
  }

  /// The bound that a node needs if its key is to pass this one.
  BERTH_RULE std::int32_t bar_for(Key key) const {
    const std::int32_t tie = rough_tie_break(key | (kByPodsThenName & ~scoring_.tie_mask), 0) & tie_mask_;
    return key == kInfeasible ? 0 : short_key(static_cast<std::int32_t>(total_of(key)), tie);
  }

  /// For the nodes from `first` on. kRuledOut for those not `wanted`, and most that the shape does not fit.
  BERTH_RULE Bounds bound(NodeId first, unsigned wanted) const {
    Floats total = scaled(fit_score(first), static_cast<float>(scoring_.fit_weight), preference_total(first));
    total = scaled(balance_score(first), static_cast<float>(scoring_.balance_weight), total);
    Bounds bounds = short_key(whole(total), whole(load(kTieBreakColumn, first)) & tie_mask_);
    // Rounding keeps order, so a node with room still has room as a float.
    for (const Ask& ask : asks_.fixed_fit)
      bounds = load(ask.free, first) >= static_cast<float>(ask.amount) ? bounds : kRuledOut;
    for (const Ask& ask : asks_.fit)
      bounds = load(ask.free, first) >= static_cast<float>(ask.amount) ? bounds : kRuledOut;
    return Rough::select(wanted, bounds, kRuledOut - Bounds{});
  }

 private:
  static constexpr float kTop = kMaxNodeScore;
  static constexpr float kNudge = 1e-3F;
  static constexpr float kPreferenceNudge = 0.5F;

  BERTH_RULE static std::int32_t weight_sum(const Scoring& scoring) {
    return scoring.fit_weight + scoring.balance_weight + scoring.taint_weight + scoring.affinity_weight +
           scoring.image_weight;
  }

  template <class Int>
  BERTH_RULE Int short_key(Int total, Int tie) const {
    return total << tie_bits_ | tie >> (kRoughTieBits - tie_bits_);
  }

  BERTH_RULE static Bounds whole(Floats values) { return __builtin_convertvector(values, Bounds); }
  BERTH_RULE static Floats rounded_down(Floats values) { return __builtin_convertvector(whole(values), Floats); }

  BERTH_RULE static Floats scaled(Floats values, float factor, Floats offset) {
    return Rough::multiply_add(values, factor - Floats{}, offset);
  }

  BERTH_RULE Floats load(Column column, NodeId first) const {
    Floats values;
    std::memcpy(&values, matched_.tables.rough_column(column) + first, sizeof values);
    return values;
  }

  BERTH_RULE Floats fraction_left(const Ask& ask, NodeId first) const {
    return Rough::at_least_zero(load(ask.free, first) - static_cast<float>(ask.amount)) * load(ask.allocatable, first);
  }

  BERTH_RULE Floats fit_score(NodeId first) const {
    const bool by_left = scoring_.strategy == Strategy::kLeastAllocated;
    const float slope = by_left ? kTop : -kTop;
    const float start = (by_left ? 0 : kTop) + kNudge;
    const auto weights = static_cast<float>(asks_.scored[0].weight + asks_.scored[1].weight);
    Floats mean = kNudge - Floats{};
    for (const Ask& ask : asks_.scored) {
      const Floats score = rounded_down(scaled(fraction_left(ask, first), slope, start - Floats{}));
      mean = scaled(score, static_cast<float>(ask.weight) / weights, mean);
    }
    return rounded_down(mean);
  }

  BERTH_RULE static Floats balance_of(Floats gap, float nudge) {
    return rounded_down(
        scaled(std::bit_cast<Floats>(std::bit_cast<Bounds>(gap) & INT32_MAX), -kTop / 2, kTop + nudge - Floats{}));
  }

  BERTH_RULE Floats balance_score(NodeId first) const {
    auto [cpu, memory] = asks_.balanced;
    const Floats with_pod = balance_of(fraction_left(cpu, first) - fraction_left(memory, first), kNudge);
    if (!scoring_.scores_balance_change) return with_pod;
    cpu.amount = memory.amount = 0;
    const Floats without_pod = balance_of(fraction_left(cpu, first) - fraction_left(memory, first), -kNudge);
    return rounded_down(scaled(with_pod - without_pod, 0.5F, kTop * 3 / 4 - Floats{}));
  }

  /// What a node gains by a preference. The gains add up to at least the plugins' scores.
  BERTH_RULE float gain(std::int32_t preference, const Extremes& extremes) const {
    const Shape& shape = matched_.shape;
    const auto share = [&](std::int64_t whole_score) {
      return lesser(
          kTop * static_cast<float>(matched_.tables.preferences[preference].weight) / static_cast<float>(whole_score),
          kTop);
    };
    if (preference < shape.taints.end)
      return static_cast<float>(-scoring_.taint_weight * affinity_score<ScalarMath>(1, extremes.taints));
    if (preference < shape.affinity.end)
      return static_cast<float>(scoring_.affinity_weight) * share(greater<std::int64_t>(extremes.affinity, 1));
    return static_cast<float>(scoring_.image_weight) *
           share(kMostImageBytesPerContainer * shape.containers - kLeastImageBytes);
  }

  BERTH_RULE Floats preference_total(NodeId first) const {
    Floats total = (kTop * static_cast<float>(scoring_.taint_weight) + kPreferenceNudge) - Floats{};
    // Masks are little-endian, so a vector's bits are in the two bytes that hold its first node.
    static_assert(std::endian::native == std::endian::little && kWidth <= 16);
    const auto* bytes = reinterpret_cast<const char*>(matched_.eligible()) + static_cast<std::size_t>(first) / 16 * 2;
    for (int index = 0; index < matched_.shape.mask_count() - 1; ++index) {
      bytes += mask_bytes_;
      std::uint16_t bits = 0;
      std::memcpy(&bits, bytes, sizeof bits);
      total = Rough::select(kWidth == 16 ? bits : bits >> (first & 15), total + gains_[index], total);
    }
    return Rough::at_least_zero(total);
  }

  BERTH_RULE std::uint32_t most_total() const {
    const Shape& shape = matched_.shape;
    return 1 + kMaxNodeScore *
                   (scoring_.fit_weight + scoring_.balance_weight + scoring_.taint_weight + 1 +
                    scoring_.affinity_weight * shape.affinity.size() + scoring_.image_weight * shape.images.size());
  }

  MatchedShape matched_;
  Scoring scoring_;
  PlainAsks asks_;
  std::int32_t tie_mask_;
  /// What the total leaves. Gains are not capped together, so it may pass the most that a key has.
  int tie_bits_ = lesser(kRoughTieBits, std::countl_zero(most_total()) - 1);
  std::size_t mask_bytes_ = matched_.tables.word_count * sizeof(Word);
  std::array<float, kMostPreferences> gains_;
};

}  // namespace berth
