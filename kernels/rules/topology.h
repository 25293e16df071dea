// The arithmetic of PodTopologySpread and InterPodAffinity, from counts of pods by domain.
#pragma once

#include <cmath>

#include "kernels/rules/lanes.h"

namespace berth {

/// The nodes that share a value of one topology key.
using DomainId = std::int32_t;

/// Pods that came to a node or, if negative, left it.
struct Arrival {
  NodeId node;
  std::int32_t pods;
};

/// What an arrival adds to the count of its node's domain.
BERTH_RULE std::int64_t count_change(Arrival arrival, const Word* included, std::int32_t weight) {
  return contains(included, arrival.node) ? std::int64_t{arrival.pods} * weight : 0;
}

/// The count that skew is measured from.
BERTH_RULE std::int64_t spread_baseline(std::int64_t least_count, std::int64_t domains, std::int32_t min_domains) {
  return domains < min_domains ? 0 : least_count;
}

BERTH_RULE std::int64_t spread_skew(std::int64_t count, bool matches_self, std::int64_t baseline) {
  return count + (matches_self ? 1 : 0) - baseline;
}

/// Host only: a device's logarithm may differ in the last bit.
inline double spread_weight(std::int64_t feasible_domains) {
  return std::log(static_cast<double>(feasible_domains + 2));
}

/// One soft constraint's part of the raw score. The parts are added in the constraints' order.
BERTH_RULE double spread_part(std::int64_t count, double weight, std::int32_t max_skew) {
  return static_cast<double>(count) * weight + static_cast<double>(max_skew - 1);
}

/// Rounds a sum of parts, which is never negative, half away from zero.
BERTH_RULE std::int64_t spread_raw_score(double parts) {
  const auto whole = static_cast<std::int64_t>(parts);
  return whole + (parts - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

/// The least and greatest raw score among the feasible nodes.
struct RawBounds {
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;

  BERTH_RULE void include(std::int64_t raw) {
    least = lesser(least, raw);
    most = greater(most, raw);
  }
};

BERTH_RULE std::int64_t spread_score(std::int64_t raw, RawBounds bounds) {
  if (raw == bounds.least) return kMaxNodeScore;
  return ScalarMath::quotient(kMaxNodeScore * (bounds.most + bounds.least - raw), bounds.most);
}

/// In floating point, as upstream: 29 of 100 scores 28.
BERTH_RULE std::int64_t pod_affinity_score(std::int64_t raw, RawBounds bounds) {
  if (bounds.least == bounds.most) return 0;
  const double share = static_cast<double>(raw - bounds.least) / static_cast<double>(bounds.most - bounds.least);
  return static_cast<std::int64_t>(static_cast<double>(kMaxNodeScore) * share);
}

/// The first pod of a group that is attracted to itself may go wherever the topology keys are.
BERTH_RULE bool meets_affinity(std::int64_t count_in_domain, bool any_pod_matches, bool matches_self) {
  return count_in_domain > 0 || (!any_pod_matches && matches_self);
}

}  // namespace berth
