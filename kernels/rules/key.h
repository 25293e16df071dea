// A node's total score and its tie-break in one integer, so that choosing is taking a maximum.
//
//   | total + 1 : 27 bits | fewer pods : 16 bits | earlier name : 20 bits |
#pragma once

#include "kernels/rules/portable.h"

namespace berth {

using Key = std::int64_t;
inline constexpr Key kInfeasible = 0;

inline constexpr int kNameRankBits = 20;
inline constexpr int kPodCountBits = 16;
inline constexpr int kTotalShift = kNameRankBits + kPodCountBits;

inline constexpr Key kByName = (Key{1} << kNameRankBits) - 1;
inline constexpr Key kByPodsThenName = (Key{1} << kTotalShift) - 1;

inline constexpr std::int32_t kMaxNodes = 1 << kNameRankBits;
inline constexpr std::int64_t kMaxWeightSum = 1'000'000;
static_assert(kMaxWeightSum * kMaxNodeScore + 1 < (Key{1} << (63 - kTotalShift)));

BERTH_RULE Key tie_break(std::int64_t pods, std::int32_t name_rank) {
  constexpr std::int64_t kMostPods = (1 << kPodCountBits) - 1;
  return ((pods < kMostPods ? kMostPods - pods : 0) << kNameRankBits) | (kByName - name_rank);
}

/// A tie-break in as many bits as a float holds: a pod count that saturates, and the top of the name's rank.
inline constexpr int kRoughTieBits = 24;
inline constexpr int kRoughNameBits = 17;
inline constexpr std::int32_t kRoughByName = (1 << kRoughNameBits) - 1;
/// Where the count has saturated the name no longer orders keys, and `name_if_saturated` stands for it.
BERTH_RULE std::int32_t rough_tie_break(Key key, std::int32_t name_if_saturated) {
  const auto above_least = static_cast<std::int32_t>((key & kByPodsThenName) >> kNameRankBits) -
                           ((1 << kPodCountBits) - (1 << (kRoughTieBits - kRoughNameBits)));
  const auto name = static_cast<std::int32_t>((key & kByName) >> (kNameRankBits - kRoughNameBits));
  return above_least > 0 ? above_least << kRoughNameBits | name : name_if_saturated;
}

template <class Int>
BERTH_RULE Int make_key(Int total, Int tie) {
  return ((total + 1) << kTotalShift) | tie;
}

/// What a key gains from `points` more.
BERTH_RULE Key key_points(std::int64_t points) { return points << kTotalShift; }

BERTH_RULE std::int64_t total_of(Key key) { return (key >> kTotalShift) - 1; }

BERTH_RULE std::int32_t name_rank_of(Key key) { return static_cast<std::int32_t>(kByName - (key & kByName)); }

}  // namespace berth
