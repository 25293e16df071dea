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

  static LaneMask score_chunk(const auto& scorer, replay::ChunkId chunk, Key* keys) {
    LaneMask fitting = 0;
    for (int lane = 0; lane < kLanes; lane += Target::kWidth) {
      const NodeId first = chunk * kLanes + lane;
      const Keys some = scorer.key(Adjacent(first), Adjacent::num(0));
      std::memcpy(keys + first, &some, sizeof some);
      fitting |= Target::bits_of(some != kInfeasible) << lane;
    }
    return fitting;
  }

  static LaneMask rescore(const auto& scorer, const NodeId* nodes, LaneMask among, const auto& visit) {
    std::array<NodeId, kLanes + Target::kWidth> listed;
    std::array<Key, kLanes> keys;
    int count = 0;
    for (LaneMask rest = among; rest != 0; rest &= rest - 1) listed[count++] = nodes[first_lane(rest)];
    for (int lane = 0; lane < Target::kWidth; ++lane) listed[count + lane] = 0;
    for (int first = 0; first < count; first += Target::kWidth) {
      const Keys some = scorer.key(Target::listed(&listed[first]), Adjacent::num(0));
      std::memcpy(&keys[first], &some, sizeof some);
    }
    LaneMask chosen = 0;
    for (int index = 0; index < count; ++index, among &= among - 1)
      chosen |= visit(listed[index], keys[index]) ? among & -among : 0;
    return chosen;
  }

  static Key best_key(const Key* keys, LaneMask among) {
    const Word word = among;
    return greatest_of(kLanes, [&](const Adjacent& lanes) { return lanes.test(&word) ? lanes.load(keys) : Keys{}; });
  }
  static Key greatest(const Key* keys, std::int32_t count) {
    return greatest_of(count, [&](const Adjacent& lanes) { return lanes.load(keys); });
  }

  static Key best_key_alone(const Key* keys, LaneMask among) { return best_key(keys, among); }
  static void raise(Key& bound, Key key) { bound = greater(bound, key); }
  static int first_lane(LaneMask mask) { return std::countr_zero(mask); }
  static int count_lanes(LaneMask mask) { return std::popcount(mask); }

 private:
  /// Each comparison waits for the last, so several run side by side.
  static Key greatest_of(std::int32_t count, const auto& keys_of) {
    std::array<Keys, kWidestVector / Target::kWidth> best{};
    for (std::int32_t first = 0; first < count; first += kWidestVector) {
      for (std::size_t part = 0; part < best.size(); ++part)
        best[part] = greater(best[part], keys_of(Adjacent(first + static_cast<int>(part) * Target::kWidth)));
    }
    for (const Keys& part : best) best[0] = greater(best[0], part);
    Key most = kInfeasible;
    for (const Key key : lanes_of<Target>(best[0])) most = greater(most, key);
    return most;
  }
};

}  // namespace berth
