// The node-local rules put together: does a shape fit these nodes, and with what key?
#pragma once

#include "kernels/rules/preferences.h"
#include "kernels/rules/resources.h"

namespace berth {

/// The greatest raw scores among the feasible nodes, against which the others are normalised.
struct Extremes {
  std::int64_t taints = 0;
  std::int64_t affinity = 0;

  bool operator==(const Extremes&) const = default;
};

template <class Lanes>
BERTH_RULE typename Lanes::Mask fits(const Lanes& lanes, const Tables& tables, const Shape& shape) {
  auto result = Lanes::all();
  for (const Ask& ask : slice(tables.asks, shape.fit)) {
    result &= has_room(lanes.load(tables.column(ask.free)), ask.amount);
  }
  return result;
}

/// A shape whose masks have been evaluated.
struct MatchedShape {
  const Tables& tables;
  const Shape& shape;
  const Word* masks;

  BERTH_RULE const Word* eligible() const { return masks; }
  BERTH_RULE const Word* preferred(std::int32_t preference) const {
    return tables.mask(masks, shape.mask_index(preference));
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Mask feasible(const Lanes& lanes) const {
    return lanes.test(eligible()) & fits(lanes, tables, shape);
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num raw_score(const Lanes& lanes, Range preferences) const {
    auto raw = Lanes::num(0);
    for (std::int32_t index = preferences.begin; index < preferences.end; ++index) {
      raw = lanes.test(preferred(index)) ? raw + Lanes::num(tables.preferences[index].weight) : raw;
    }
    return raw;
  }

  /// No eligible node of the word has a greater raw score.
  BERTH_RULE std::int64_t raw_score_bound(std::int32_t word, Range preferences) const {
    std::int64_t bound = 0;
    for (std::int32_t index = preferences.begin; index < preferences.end; ++index) {
      bound += (preferred(index)[word] & eligible()[word]) != 0 ? tables.preferences[index].weight : 0;
    }
    return bound;
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num preference_total(const Lanes& lanes, const Extremes& extremes) const {
    const Scoring& scoring = tables.scorings[shape.scoring];
    auto total = Lanes::num(scoring.taint_weight) * taint_score<Lanes>(raw_score(lanes, shape.taints), extremes.taints);
    total += Lanes::num(scoring.affinity_weight) *
             affinity_score<Lanes>(raw_score(lanes, shape.affinity), extremes.affinity);
    if (!shape.images.empty()) {
      total += Lanes::num(scoring.image_weight) * image_score<Lanes>(raw_score(lanes, shape.images), shape.containers);
    }
    return total;
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num resource_total(const Lanes& lanes) const {
    const Scoring& scoring = tables.scorings[shape.scoring];
    const auto usage_of = [&](const Ask& ask) {
      return usage_after<Lanes>(lanes.load(tables.column(ask.allocatable)), lanes.load(tables.column(ask.free)),
                                ask.amount);
    };
    auto total =
        Lanes::num(scoring.fit_weight) * fit_score<Lanes>(scoring.strategy, slice(tables.curves, scoring.curve),
                                                          slice(tables.asks, shape.scored), usage_of);
    if (!shape.balanced.empty()) {
      total += Lanes::num(scoring.balance_weight) * balance_score<Lanes>(slice(tables.asks, shape.balanced), usage_of);
    }
    return total;
  }

  /// kInfeasible where the shape is not eligible or does not fit.
  template <class Lanes>
  BERTH_RULE typename Lanes::Int key(const Lanes& lanes, const Extremes& extremes) const {
    const auto total = Lanes::to_int(preference_total(lanes, extremes) + resource_total(lanes));
    const auto tie = lanes.load(tables.column(kTieBreakColumn)) & tables.scorings[shape.scoring].tie_mask;
    return feasible(lanes) ? make_key(total, tie) : typename Lanes::Int{};
  }
};

}  // namespace berth
