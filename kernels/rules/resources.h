// NodeResourcesFit and NodeResourcesBalancedAllocation.
#pragma once

#include "kernels/rules/lanes.h"
#include "kernels/rules/tables.h"

namespace berth {

/// One resource on a node that has taken the pod. `used` never exceeds `allocatable`: every score
/// treats an overfull node as a full one.
template <class Math>
struct Usage {
  typename Math::Num allocatable;
  typename Math::Num used;
};

template <class Math>
BERTH_RULE Usage<Math> usage_after(typename Math::Int allocatable, typename Math::Int free, std::int64_t amount) {
  const auto left = greater(free - amount, typename Math::Int{});
  return {Math::to_num(allocatable), Math::to_num(allocatable - left)};
}

template <class Int>
BERTH_RULE auto has_room(Int free, std::int64_t amount) {
  return free >= amount;
}

/// RequestedToCapacityRatio's broken line. Its slopes truncate toward zero.
template <class Math>
BERTH_RULE typename Math::Num curve_score(std::span<const CurvePoint> curve, typename Math::Num utilization) {
  auto score = Math::num(curve[0].score);
  for (std::size_t index = 1; index < curve.size(); ++index) {
    const CurvePoint from = curve[index - 1];
    const CurvePoint to = curve[index];
    const auto width = Math::num(to.utilization - from.utilization);
    const auto along = lesser(greater(utilization - Math::num(from.utilization), Math::num(0)), width);
    const std::int32_t rise = to.score - from.score;
    const auto step = Math::quotient(Math::num(rise < 0 ? -rise : rise) * along, width);
    score = rise < 0 ? score - step : score + step;
  }
  return score;
}

/// `usage_of(resource)` gives a Usage. Resources that a node does not have are left out.
template <class Math, class Resources, class UsageOf>
BERTH_RULE typename Math::Num fit_score(Strategy strategy, std::span<const CurvePoint> curve,
                                        const Resources& resources, const UsageOf& usage_of) {
  const auto zero = Math::num(0);
  const auto one = Math::num(1);
  const bool by_curve = strategy == Strategy::kRequestedToCapacityRatio;
  auto sum = zero;
  auto weights = zero;
  BERTH_UNROLL_TWICE
  for (const auto& resource : resources) {
    const Usage<Math> usage = usage_of(resource);
    const auto part = strategy == Strategy::kLeastAllocated ? usage.allocatable - usage.used : usage.used;
    auto score = Math::quotient(part * Math::num(kMaxNodeScore), greater(usage.allocatable, one));
    auto weight = usage.allocatable > zero ? Math::num(resource.weight) : zero;
    if (by_curve) {
      score = curve_score<Math>(curve, score);
      weight = score > zero ? weight : zero;
    }
    sum += score * weight;
    weights += weight;
  }
  weights = greater(weights, one);
  // The curve's mean is rounded to the nearest; the others are truncated.
  return by_curve ? Math::quotient(sum + sum + weights, weights + weights) : Math::quotient(sum, weights);
}

template <class Math>
BERTH_RULE typename Math::Real used_fraction(const Usage<Math>& usage) {
  return Math::to_real(usage.used) / Math::to_real(greater(usage.allocatable, Math::num(1)));
}

/// 100 times one less the standard deviation of the used fractions, in upstream's order of operations.
template <class Math, class Resources, class UsageOf>
BERTH_RULE typename Math::Num balance_score(const Resources& resources, const UsageOf& usage_of) {
  using Real = typename Math::Real;
  const Real zero{};
  Real count = zero;
  Real sum = zero;
  Real previous = zero;
  Real last = zero;
  for (const auto& resource : resources) {
    const Usage<Math> usage = usage_of(resource);
    const auto present = usage.allocatable > Math::num(0);
    const Real fraction = used_fraction(usage);
    previous = present ? last : previous;
    last = present ? fraction : last;
    count = present ? count + 1.0 : count;
    sum += fraction;
  }
  const Real half_gap = (previous - last) * 0.5;
  Real deviation = count == 2.0 ? greater(half_gap, -half_gap) : zero;
  if (resources.size() > 2) {
    const Real divisor = greater(count, zero + 1.0);
    const Real mean = sum / divisor;
    Real squares = zero;
    for (const auto& resource : resources) {
      const Usage<Math> usage = usage_of(resource);
      const Real offset = used_fraction(usage) - mean;
      squares = usage.allocatable > Math::num(0) ? squares + offset * offset : squares;
    }
    deviation = count > 2.0 ? Math::square_root(squares / divisor) : deviation;
  }
  return Math::truncate((1.0 - deviation) * static_cast<double>(kMaxNodeScore));
}

/// From two balance scores. 75 for a pod that leaves the balance as it was.
template <class Math>
BERTH_RULE typename Math::Num balance_change_score(typename Math::Num with_pod, typename Math::Num without_pod) {
  const auto half = Math::num(kMaxNodeScore / 2);
  return half + Math::quotient(half + with_pod - without_pod, Math::num(2));
}

}  // namespace berth
