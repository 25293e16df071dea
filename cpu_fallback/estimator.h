#pragma once

#include <cstring>

#include "kernels/rules/node_score.h"

namespace berth {

/// An upper bound on a plain shape's total, at a tenth of the cost of the total itself: the same
/// formulas in single precision, without their divisions and their rounding down. It decides
/// nothing. It only rules out nodes, and the rest are scored exactly.
template <class Target>
class Estimator {
 public:
  using Floats = typename Target::Floats;
  static constexpr int kWidth = sizeof(Floats) / sizeof(float);
  static constexpr float kRuledOut = -1;

  BERTH_RULE Estimator(const MatchedShape& matched, const Extremes& extremes)
      : matched_(matched), scoring_(matched.tables.scorings[matched.shape.scoring]), asks_(matched.tables, matched.shape), extremes_(extremes) {
    const auto fit = static_cast<float>(kMaxNodeScore * scoring_.fit_weight);
    const auto balance = static_cast<float>(kMaxNodeScore * scoring_.balance_weight);
    const bool spreads = scoring_.strategy == Strategy::kLeastAllocated;
    const float per_weight = (spreads ? fit : -fit) / static_cast<float>(asks_.scored[0].weight + asks_.scored[1].weight);
    per_cpu_left_ = per_weight * static_cast<float>(asks_.scored[0].weight);
    per_memory_left_ = per_weight * static_cast<float>(asks_.scored[1].weight);
    per_imbalance_ = balance / 2;

    // A float errs by 6e-8 of its size in each of a few dozen steps, or in one for each preference.
    const float error = 1e-5F + 1e-7F * static_cast<float>(matched.shape.mask_count());
    const auto taints = static_cast<float>(kMaxNodeScore * scoring_.taint_weight);
    const auto others = static_cast<float>(kMaxNodeScore * (scoring_.affinity_weight + scoring_.image_weight));
    base_ = taints + (spreads ? 0 : fit) + balance + error * (fit + balance + taints + others);
  }

  /// What a node gains by a preference, or more. The gains add up to at least the plugins' scores.
  BERTH_RULE float gain(std::int32_t preference) const {
    const Shape& shape = matched_.shape;
    const auto points = static_cast<float>(kMaxNodeScore * matched_.tables.preferences[preference].weight);
    if (preference < shape.taints.end) {
      return static_cast<float>(-scoring_.taint_weight * affinity_score<ScalarMath>(1, extremes_.taints));
    }
    if (preference < shape.affinity.end) {
      return points * static_cast<float>(scoring_.affinity_weight) / static_cast<float>(greater<std::int64_t>(extremes_.affinity, 1));
    }
    return points * static_cast<float>(scoring_.image_weight) /
           static_cast<float>(kMostImageBytesPerContainer * shape.containers - kLeastImageBytes);
  }

  /// For the nodes from `first` on, before their gains. kRuledOut for those not in `wanted`, and for
  /// most that the shape does not fit.
  BERTH_RULE Floats bound(NodeId first, unsigned wanted, Floats gains) const {
    const auto load = [&](Column column) {
      Floats values;
      std::memcpy(&values, matched_.tables.rough_column(column) + first, sizeof values);
      return values;
    };
    const auto left = [&](const Ask& ask) {
      return greater(load(ask.free) - static_cast<float>(ask.amount), Floats{}) * load(ask.allocatable);
    };
    const Floats gap = left(asks_.balanced[0]) - left(asks_.balanced[1]);
    Floats total = gains + base_ + left(asks_.scored[0]) * per_cpu_left_ + left(asks_.scored[1]) * per_memory_left_ -
                   greater(gap, -gap) * per_imbalance_;
    // Rounding keeps order, so a node with room still has room as a float.
    const auto rule_out_short = [&](const Ask& ask) { total = load(ask.free) >= static_cast<float>(ask.amount) ? total : kRuledOut; };
    for (const Ask& ask : asks_.fixed_fit) rule_out_short(ask);
    for (const Ask& ask : asks_.fit) rule_out_short(ask);
    return where(wanted, total, kRuledOut - Floats{});
  }

  BERTH_RULE static Floats where(unsigned bits, Floats chosen, Floats others) {
    decltype(Floats{} < Floats{}) lane_bits{};
    for (int lane = 0; lane < kWidth; ++lane) lane_bits[lane] = 1 << lane;
    return (lane_bits & static_cast<int>(bits)) != 0 ? chosen : others;
  }

 private:
  MatchedShape matched_;
  Scoring scoring_;
  PlainAsks asks_;
  Extremes extremes_;
  float base_;
  float per_cpu_left_;
  float per_memory_left_;
  float per_imbalance_;
};

}  // namespace berth
