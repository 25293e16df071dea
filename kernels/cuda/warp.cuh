// The operations of kernels/replay/warp.h, for the 32 threads of a warp.
#pragma once

#include "kernels/replay/warp.h"
#include "kernels/rules/lanes.h"

namespace berth::gpu {

/// Lanes (see kernels/rules/lanes.h) that hold whole numbers in doubles, as the CPU's vectors do. A GPU has no
/// instruction that divides 64-bit integers either.
struct OneNodeInDoubles : OneNode {
  using Num = double;
  using OneNode::OneNode;

  BERTH_RULE static Num num(std::int64_t value) { return static_cast<Num>(value); }
  BERTH_RULE static Num to_num(Int value) { return static_cast<Num>(value); }
  BERTH_RULE static Int to_int(Num value) { return static_cast<Int>(value); }
  BERTH_RULE static Real to_real(Num value) { return value; }
  BERTH_RULE static Num truncate(Real value) { return std::trunc(value); }
  /// Exact up to kMaxVectorAmount, for the reason that cpu_fallback/avx2.cc gives.
  BERTH_RULE static Num quotient(Num dividend, Num divisor) { return truncate(dividend / divisor); }
};

struct DeviceWarp {
  using LaneMask = replay::LaneMask;
  static constexpr int kLanes = replay::kChunkNodes;
  static constexpr LaneMask kAll = ~LaneMask{0};

  BERTH_WARP static int lane() { return static_cast<int>(threadIdx.x % kLanes); }

  /// The first barrier keeps a quick lane from writing what a slow one has yet to read.
  template <class Visit>
  BERTH_WARP static void each(std::int32_t count, const Visit& visit) {
    __syncwarp();
    own_share(count, visit);
    __syncwarp();
  }
  template <class Act>
  BERTH_WARP static void once(const Act& act) {
    __syncwarp();
    if (lane() == 0) act();
    __syncwarp();
  }

  template <class ValueOf>
  BERTH_WARP static auto max(std::int32_t count, const ValueOf& value_of) {
    decltype(value_of(0)) most = 0;
    own_share(count, [&](std::int32_t index) { most = greater(most, value_of(index)); });
    return max_of_lanes(most);
  }
  template <class ValueOf>
  BERTH_WARP static std::int32_t sum(std::int32_t count, const ValueOf& value_of) {
    std::int32_t total = 0;
    own_share(count, [&](std::int32_t index) { total += value_of(index); });
    return __reduce_add_sync(kAll, total);
  }
  template <class BitsOf>
  BERTH_WARP static LaneMask or_of(std::int32_t count, const BitsOf& bits_of) {
    LaneMask bits = 0;
    own_share(count, [&](std::int32_t index) { bits |= bits_of(index); });
    return __reduce_or_sync(kAll, bits);
  }
  template <class Holds>
  BERTH_WARP static std::int32_t find(std::int32_t count, const Holds& holds) {
    for (std::int32_t first = 0; first < count; first += kLanes) {
      const LaneMask found = ballot(count - first, [&](int own) { return holds(first + own); });
      if (found != 0) return first + first_lane(found);
    }
    return count;
  }
  template <class Holds>
  BERTH_WARP static LaneMask ballot(std::int32_t count, const Holds& holds) {
    return __ballot_sync(kAll, lane() < count && holds(lane()));
  }

  template <class Visit>
  BERTH_WARP static void each_lane(LaneMask mask, const Visit& visit) {
    __syncwarp();
    if (has_lane(mask, lane())) visit(lane());
    __syncwarp();
  }

  template <class Scorer>
  BERTH_WARP static LaneMask score_chunk(const Scorer& scorer, NodeId first, LaneMask among, Key* keys) {
    Key key = kInfeasible;
    each_lane(among, [&](int own) { keys[own] = key = scorer.key(OneNodeInDoubles(first + own), 0); });
    return __ballot_sync(kAll, key != kInfeasible);
  }

  BERTH_WARP static Key best_key(const Key* keys, LaneMask among) {
    return max_of_lanes(has_lane(among, lane()) ? keys[lane()] : kInfeasible);
  }
  BERTH_WARP static Key greatest(const Key* keys, std::int32_t count) {
    return max(count, [&](std::int32_t index) { return keys[index]; });
  }

  BERTH_WARP static Key best_key_alone(const Key* keys, LaneMask among) {
    Key best = kInfeasible;
    for (int other = 0; other < kLanes; ++other) best = greater(best, has_lane(among, other) ? keys[other] : best);
    return best;
  }
  /// Two lanes may have nodes of one chunk.
  BERTH_WARP static void raise(Key& bound, Key key) { atomicMax(reinterpret_cast<long long*>(&bound), key); }
  BERTH_WARP static int first_lane(LaneMask mask) { return __ffs(static_cast<int>(mask)) - 1; }
  BERTH_WARP static int count_lanes(LaneMask mask) { return __popc(mask); }

 private:
  BERTH_WARP static bool has_lane(LaneMask mask, int which) { return (mask >> which & 1) != 0; }

  /// Most loops are over 32 or fewer, so unrolling would only cost registers.
  template <class Visit>
  BERTH_WARP static void own_share(std::int32_t count, const Visit& visit) {
#pragma unroll 1
    for (std::int32_t index = lane(); index < count; index += kLanes) visit(index);
  }

  BERTH_WARP static std::int32_t max_of_lanes(std::int32_t value) { return __reduce_max_sync(kAll, value); }
  /// The instruction takes 32 bits.
  BERTH_WARP static std::int64_t max_of_lanes(std::int64_t value) {
    const auto high = static_cast<std::uint32_t>(value >> 32);
    const std::uint32_t highest = __reduce_max_sync(kAll, high);
    return std::int64_t{highest} << 32 |
           __reduce_max_sync(kAll, high == highest ? static_cast<std::uint32_t>(value) : 0U);
  }
};

}  // namespace berth::gpu
