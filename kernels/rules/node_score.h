// The node-local rules put together: does a shape fit these nodes, and with what key?
#pragma once

#include <array>

#include "kernels/rules/preferences.h"
#include "kernels/rules/resources.h"

namespace berth {

/// The greatest raw scores among the feasible nodes, against which the others are normalised.
struct Extremes {
  std::int64_t taints = 0;
  std::int64_t affinity = 0;

  bool operator==(const Extremes&) const = default;
};

template <class Lanes, class Asks>
BERTH_RULE typename Lanes::Mask fits(const Lanes& lanes, const Tables& tables, const Asks& asks) {
  auto result = Lanes::all();
  for (const Ask& ask : asks) result &= has_room(lanes.load(tables.column(ask.free)), ask.amount);
  return result;
}

template <class Lanes>
BERTH_RULE typename Lanes::Mask fits(const Lanes& lanes, const Tables& tables, const Shape& shape) {
  return fits(lanes, tables, slice(tables.asks, shape.fit));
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
};

/// Any shape's asks.
struct AnyAsks {
  std::array<Ask, 0> fixed_fit{};
  std::span<const Ask> fit;
  std::span<const Ask> scored;
  std::span<const Ask> balanced;

  BERTH_RULE AnyAsks(const Tables& tables, const Shape& shape)
      : fit(slice(tables.asks, shape.fit)),
        scored(slice(tables.asks, shape.scored)),
        balanced(slice(tables.asks, shape.balanced)) {}
};

/// The same for a plain shape, with numbers and columns that the compiler can see. It then unrolls
/// the rules' loops, and loads each column once.
struct PlainAsks {
  std::array<Ask, 3> fixed_fit;
  std::span<const Ask> fit;
  std::array<Ask, 2> scored;
  std::array<Ask, 2> balanced;

  BERTH_RULE PlainAsks(const Tables& tables, const Shape& shape) : PlainAsks(AnyAsks(tables, shape)) {}

 private:
  BERTH_RULE explicit PlainAsks(const AnyAsks& any)
      : fixed_fit{on(kPods, free_column(kPods), any.fit[0]), on(kCpu, free_column(kCpu), any.fit[1]),
                  on(kMemory, free_column(kMemory), any.fit[2])},
        fit(any.fit.subspan(3)),
        scored{on(kCpu, nonzero_free_column(kCpu), any.scored[0]),
               on(kMemory, nonzero_free_column(kMemory), any.scored[1])},
        balanced{on(kCpu, free_column(kCpu), any.balanced[0]), on(kMemory, free_column(kMemory), any.balanced[1])} {}

  BERTH_RULE static Ask on(ResourceId resource, Column free, const Ask& ask) {
    return make_ask(resource, free, ask.amount, ask.weight);
  }
};

/// Gives nodes their keys for one shape.
template <class Asks>
class Scorer {
 public:
  BERTH_RULE Scorer(const MatchedShape& matched, const Extremes& extremes)
      : matched_(matched),
        scoring_(matched.tables.scorings[matched.shape.scoring]),
        asks_(matched.tables, matched.shape),
        extremes_(extremes) {}

  /// kInfeasible where the shape does not fit. The caller sees to eligibility.
  template <class Lanes>
  BERTH_RULE typename Lanes::Int key(const Lanes& lanes) const {
    return key(lanes, preference_total(lanes));
  }

  /// For a caller that knows the nodes' preference_total() already.
  template <class Lanes>
  BERTH_RULE typename Lanes::Int key(const Lanes& lanes, typename Lanes::Num preferences) const {
    const auto key = key_of(lanes, preferences + fit_points(lanes) + balance_points(lanes));
    return has_room_on(lanes) ? key : typename Lanes::Int{};
  }

  // The parts of key(), for a caller that takes them in turn.

  template <class Lanes>
  BERTH_RULE typename Lanes::Mask has_room_on(const Lanes& lanes) const {
    return fits(lanes, matched_.tables, asks_.fixed_fit) & fits(lanes, matched_.tables, asks_.fit);
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num fit_points(const Lanes& lanes) const {
    const auto curve = slice(matched_.tables.curves, scoring_.curve);
    return Lanes::num(scoring_.fit_weight) *
           fit_score<Lanes>(scoring_.strategy, curve, asks_.scored, UsageOf<Lanes>{lanes, matched_.tables});
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num balance_points(const Lanes& lanes) const {
    if (asks_.balanced.empty()) return Lanes::num(0);
    auto score = balance_score<Lanes>(asks_.balanced, UsageOf<Lanes>{lanes, matched_.tables});
    if (scoring_.scores_balance_change) {
      score = balance_change_score<Lanes>(
          score, balance_score<Lanes>(asks_.balanced, UsageOf<Lanes>{lanes, matched_.tables, false}));
    }
    return Lanes::num(scoring_.balance_weight) * score;
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Int key_of(const Lanes& lanes, typename Lanes::Num total) const {
    return make_key(Lanes::to_int(total), lanes.load(matched_.tables.column(kTieBreakColumn)) & scoring_.tie_mask);
  }

  template <class Lanes>
  BERTH_RULE typename Lanes::Num preference_total(const Lanes& lanes) const {
    const Shape& shape = matched_.shape;
    auto total = Lanes::num(scoring_.taint_weight) *
                 taint_score<Lanes>(matched_.raw_score(lanes, shape.taints), extremes_.taints);
    if (!shape.affinity.empty()) {
      total += Lanes::num(scoring_.affinity_weight) *
               affinity_score<Lanes>(matched_.raw_score(lanes, shape.affinity), extremes_.affinity);
    }
    if (!shape.images.empty()) {
      total += Lanes::num(scoring_.image_weight) *
               image_score<Lanes>(matched_.raw_score(lanes, shape.images), shape.containers);
    }
    return total;
  }

 private:
  template <class Lanes>
  struct UsageOf {
    const Lanes& lanes;
    const Tables& tables;
    bool with_pod = true;

    BERTH_RULE Usage<Lanes> operator()(const Ask& ask) const {
      return usage_after<Lanes>(lanes.load(tables.column(ask.allocatable)), lanes.load(tables.column(ask.free)),
                                with_pod ? ask.amount : 0);
    }
  };

  MatchedShape matched_;
  Scoring scoring_;
  Asks asks_;
  Extremes extremes_;
};

}  // namespace berth
