// The scores of TaintToleration, NodeAffinity and ImageLocality, from their raw values.
#pragma once

#include "kernels/rules/lanes.h"

namespace berth {

/// `raw` as a percentage of `highest`, the greatest raw score among the feasible nodes.
template <class Math>
BERTH_RULE typename Math::Num affinity_score(typename Math::Num raw, std::int64_t highest) {
  if (highest == 0) return Math::num(0);
  return Math::quotient(lesser(raw, Math::num(highest)) * Math::num(kMaxNodeScore), Math::num(highest));
}

template <class Math>
BERTH_RULE typename Math::Num taint_score(typename Math::Num untolerated, std::int64_t highest) {
  return Math::num(kMaxNodeScore) - affinity_score<Math>(untolerated, highest);
}

inline constexpr std::int64_t kLeastImageBytes = std::int64_t{23} << 20;
inline constexpr std::int64_t kMostImageBytesPerContainer = std::int64_t{1000} << 20;

/// An image counts for more the more nodes hold it. No image counts past the pod's upper threshold.
BERTH_RULE std::int64_t image_weight(std::int64_t bytes, std::int64_t holders, std::int64_t nodes,
                                     std::int32_t containers) {
  const double scaled = static_cast<double>(bytes) * (static_cast<double>(holders) / static_cast<double>(nodes));
  return static_cast<std::int64_t>(lesser(scaled, static_cast<double>(kMostImageBytesPerContainer * containers)));
}

template <class Math>
BERTH_RULE typename Math::Num image_score(typename Math::Num weights, std::int32_t containers) {
  const auto least = Math::num(kLeastImageBytes);
  const auto most = Math::num(kMostImageBytesPerContainer * containers);
  return Math::quotient((lesser(greater(weights, least), most) - least) * Math::num(kMaxNodeScore), most - least);
}

}  // namespace berth
