// The interpreter runs each instruction for a whole warp at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace berth::ptx {

inline constexpr unsigned kWarpLanes = 32;
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

/// A value of any type. A narrow integer is extended as its type is, and a float is kept as its bits.
using Bits = std::uint64_t;

/// One register of a warp.
struct alignas(64) Lanes : std::array<Bits, kWarpLanes> {};

constexpr bool has_lane(LaneMask mask, unsigned lane) { return (mask >> lane & 1) != 0; }

template <class Visit>
void for_each_lane(LaneMask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

/// The lanes in which a predicate holds.
inline LaneMask true_lanes(const Lanes& predicate) {
  LaneMask mask = 0;
#pragma omp simd reduction(| : mask)
  for (unsigned lane = 0; lane < kWarpLanes; ++lane) mask |= static_cast<LaneMask>(predicate[lane] & 1) << lane;
  return mask;
}

inline void copy_lanes(const Lanes& from, LaneMask mask, Lanes& into) {
#pragma omp simd
  for (Bits lane = 0; lane < kWarpLanes; ++lane) {
    const Bits chosen = -(Bits{mask} >> lane & 1);
    into[lane] = (from[lane] & chosen) | (into[lane] & ~chosen);
  }
}

struct Operands {
  std::array<Lanes*, 2> results;
  std::array<const Lanes*, 4> sources;
  LaneMask active;
};

/// An instruction that touches only registers. It may write anything to the lanes that are not active.
using Operation = void (*)(const Operands&);

}  // namespace berth::ptx
