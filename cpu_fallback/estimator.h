#pragma once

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
  using Bounds = decltype(Floats{} < Floats{});
  static constexpr int kWidth = sizeof(Floats) / sizeof(float);
  static constexpr int kMostPreferences = 32;
  static constexpr std::int32_t kRuledOut = -1;

  /// With these limits no float exceeds 10^5, so a few dozen steps err by less than the nudges.
  BERTH_RULE static bool serves(const MatchedShape& matched) {
    const Scoring& scoring = matched.tables.scorings[matched.shape.scoring];
    const std::int32_t weights = scoring.fit_weight + scoring.balance_weight + scoring.taint_weight +
                                 scoring.affinity_weight + scoring.image_weight;
    return matched.shape.is_plain && matched.shape.mask_count() <= kMostPreferences && weights <= 1000;
  }

  BERTH_RULE Estimator(const MatchedShape& matched, const Extremes& extremes)
      : matched_(matched),
        scoring_(matched.tables.scorings[matched.shape.scoring]),
        asks_(matched.tables, matched.shape),
        tie_mask_(rough_tie_break(scoring_.tie_mask)) {
    const Shape& shape = matched.shape;
    for (std::int32_t index = shape.taints.begin; index < shape.images.end; ++index)
      gains_[index - shape.taints.begin] = gain(index, extremes);
  }

  /// The bound that a node needs if its key is to pass this one.
  BERTH_RULE static std::int32_t bar_for(Key key) {
    return key == kInfeasible ? 0 : static_cast<std::int32_t>(total_of(key) << kRoughTieBits) | rough_tie_break(key);
  }

  /// For the nodes from `first` on. kRuledOut for those not `wanted`, and most that the shape does not fit.
  BERTH_RULE Bounds bound(NodeId first, unsigned wanted) const {
    const Floats total = preference_total(first) + static_cast<float>(scoring_.fit_weight) * fit_score(first) +
                         static_cast<float>(scoring_.balance_weight) * balance_score(first);
    Bounds bounds = whole(total) << kRoughTieBits | (whole(load(kTieBreakColumn, first)) & tie_mask_);
    // Rounding keeps order, so a node with room still has room as a float.
    for (const Ask& ask : asks_.fixed_fit)
      bounds = load(ask.free, first) >= static_cast<float>(ask.amount) ? bounds : kRuledOut;
    for (const Ask& ask : asks_.fit)
      bounds = load(ask.free, first) >= static_cast<float>(ask.amount) ? bounds : kRuledOut;
    return lanes_in(wanted) ? bounds : kRuledOut;
  }

 private:
  static constexpr float kTop = kMaxNodeScore;
  static constexpr float kNudge = 1e-3F;
  static constexpr float kPreferenceNudge = 0.5F;

  BERTH_RULE static Bounds whole(Floats values) { return __builtin_convertvector(values, Bounds); }
  BERTH_RULE static Floats rounded_down(Floats values) { return __builtin_convertvector(whole(values), Floats); }

  BERTH_RULE static Bounds lanes_in(unsigned bits) {
    Bounds lane_bits{};
    for (int lane = 0; lane < kWidth; ++lane) lane_bits[lane] = 1 << lane;
    return (lane_bits & static_cast<int>(bits)) != 0;
  }

  BERTH_RULE Floats load(Column column, NodeId first) const {
    Floats values;
    std::memcpy(&values, matched_.tables.rough_column(column) + first, sizeof values);
    return values;
  }

  BERTH_RULE Floats fraction_left(const Ask& ask, NodeId first) const {
    return greater(load(ask.free, first) - static_cast<float>(ask.amount), Floats{}) * load(ask.allocatable, first);
  }

  BERTH_RULE Floats fit_score(NodeId first) const {
    const bool by_left = scoring_.strategy == Strategy::kLeastAllocated;
    const float slope = by_left ? kTop : -kTop;
    const float start = (by_left ? 0 : kTop) + kNudge;
    const auto weights = static_cast<float>(asks_.scored[0].weight + asks_.scored[1].weight);
    Floats mean = kNudge - Floats{};
    for (const Ask& ask : asks_.scored) {
      mean += rounded_down(fraction_left(ask, first) * slope + start) * (static_cast<float>(ask.weight) / weights);
    }
    return rounded_down(mean);
  }

  BERTH_RULE Floats balance_score(NodeId first) const {
    const Floats gap = fraction_left(asks_.balanced[0], first) - fraction_left(asks_.balanced[1], first);
    return rounded_down((kTop + kNudge) - greater(gap, -gap) * (kTop / 2));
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
    const Word* word = matched_.eligible() + word_of(first);
    for (int index = 0; index < matched_.shape.mask_count() - 1; ++index) {
      word += matched_.tables.word_count;
      total = lanes_in(static_cast<unsigned>(*word >> (first & (kWordBits - 1)))) ? total + gains_[index] : total;
    }
    return greater(total, Floats{});
  }

  MatchedShape matched_;
  Scoring scoring_;
  PlainAsks asks_;
  std::int32_t tie_mask_;
  std::array<float, kMostPreferences> gains_;
};

}  // namespace berth
