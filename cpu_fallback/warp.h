// The operations of kernels/replay/warp.h, for one thread with vector instructions.
#pragma once

#include "cpu_fallback/scan_kernels.h"
#include "kernels/replay/warp.h"

namespace berth {

template <class Target>
struct HostWarp {
  using LaneMask = replay::LaneMask;
  using Adjacent = typename Target::Adjacent;
  using Keys = typename Adjacent::Int;
  static constexpr int kLanes = replay::kChunkNodes;

  static void each(std::int32_t count, const auto& visit) {
    for (std::int32_t index = 0; index < count; ++index) visit(index);
  }
  static void once(const auto& act) { act(); }

  static auto max(std::int32_t count, const auto& value_of) {
    decltype(value_of(0)) most = 0;
    each(count, [&](std::int32_t index) { most = greater(most, value_of(index)); });
    return most;
  }
  static std::int32_t sum(std::int32_t count, const auto& value_of) {
    std::int32_t total = 0;
    each(count, [&](std::int32_t index) { total += value_of(index); });
    return total;
  }
  static LaneMask or_of(std::int32_t count, const auto& bits_of) {
    LaneMask bits = 0;
    each(count, [&](std::int32_t index) { bits |= bits_of(index); });
    return bits;
  }
  static std::int32_t find(std::int32_t count, const auto& holds) {
    std::int32_t index = 0;
    while (index < count && !holds(index)) ++index;
    return index;
  }
  static LaneMask ballot(std::int32_t count, const auto& holds) {
    return or_of(count, [&](int lane) { return static_cast<LaneMask>(holds(lane)) << lane; });
  }

  static void each_lane(LaneMask mask, const auto& visit) {
    for (; mask != 0; mask &= mask - 1) visit(first_lane(mask));
  }

  static LaneMask score_chunk(const auto& scorer, NodeId first, LaneMask among, Key* keys) {
    LaneMask fitting = 0;
    each_vector(among,
                [&](int lane) { fitting |= Target::bits_of(scorer.has_room_on(Adjacent(first + lane))) << lane; });
    fitting &= among;
    // A key is one long chain of divisions. In short loops, the processor overlaps more of them.
    std::array<typename Adjacent::Num, kLanes / Target::kWidth> for_fit;
    each_vector(fitting, [&](int lane) { for_fit[lane / Target::kWidth] = scorer.fit_points(Adjacent(first + lane)); });
    each_vector(fitting, [&](int lane) {
      const Adjacent lanes(first + lane);
      const Keys some = scorer.key_of(lanes, for_fit[lane / Target::kWidth] + scorer.balance_points(lanes));
      std::memcpy(keys + lane, &some, sizeof some);
    });
    return fitting;
  }

  static Key best_key(const Key* keys, LaneMask among) {
    const Keys bits = Keys{} | Key{among};
    const auto half = [&](int first, auto size, const auto& self) -> Keys {
      if constexpr (size == Target::kWidth) {
        return (bits & Adjacent::kLaneBits << first) != 0 ? Adjacent(first).load(keys) : Keys{};
      } else {
        constexpr std::integral_constant<int, size / 2> kHalf;
        return greater(self(first, kHalf, self), self(first + kHalf, kHalf, self));
      }
    };
    return greatest_lane<Target>(half(0, std::integral_constant<int, kLanes>{}, half));
  }
  static Key greatest(const Key* keys, std::int32_t count) {
    Keys best{};
    for (std::int32_t first = 0; first < count; first += kWidestVector) {
      Keys some = Adjacent(first).load(keys);
      for (int next = Target::kWidth; next < kWidestVector; next += Target::kWidth)
        some = greater(some, Adjacent(first + next).load(keys));
      best = greater(best, some);
    }
    return greatest_lane<Target>(best);
  }

  static Key best_key_alone(const Key* keys, LaneMask among) { return best_key(keys, among); }
  static void raise(Key& bound, Key key) { bound = greater(bound, key); }
  static int first_lane(LaneMask mask) { return std::countr_zero(mask); }
  static int count_lanes(LaneMask mask) { return std::popcount(mask); }

 private:
  /// Visits the first lane of each vector from the mask's first lane to its last.
  static void each_vector(LaneMask mask, const auto& visit) {
    const int end = std::bit_width(mask);
    for (int lane = first_lane(mask) & -Target::kWidth; lane < end; lane += Target::kWidth) visit(lane);
  }
};

}  // namespace berth
