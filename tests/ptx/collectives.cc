#include "tests/ptx/collectives.h"

#include <algorithm>
#include <functional>
#include <map>

namespace berth::ptx {
namespace {

enum class Shuffle { kUp, kDown, kButterfly, kIndex };

template <Shuffle kMode>
void shuffle(const Operands& operands) {
  constexpr Bits kUndefined = 0xA5A5A5A5;
  const auto [values, distances, controls, members] = operands.sources;
  for (int lane = 0; lane < static_cast<int>(kWarpLanes); ++lane) {
    const auto distance = static_cast<int>((*distances)[lane] % kWarpLanes);
    const auto clamp = static_cast<int>((*controls)[lane] % kWarpLanes);
    const auto segment = static_cast<int>(((*controls)[lane] >> 8) % kWarpLanes);
    const int limit = (lane & segment) | (clamp & ~segment);
    const int wanted = kMode == Shuffle::kUp          ? lane - distance
                       : kMode == Shuffle::kDown      ? lane + distance
                       : kMode == Shuffle::kButterfly ? lane ^ distance
                                                      : (lane & segment) | (distance & ~segment);
    const bool is_in_range = kMode == Shuffle::kUp ? wanted >= limit : wanted <= limit;
    const int from = is_in_range ? wanted : lane;
    (*operands.results[0])[lane] = has_lane(operands.active & (*members)[lane], from) ? (*values)[from] : kUndefined;
    (*operands.results[1])[lane] = is_in_range ? 1 : 0;
  }
}

/// Gives each lane one summary of the values of its group.
template <Bits (*kSummarise)(const Lanes& values, LaneMask group)>
void for_each_group(const Operands& operands) {
  for (LaneMask left = operands.active; left != 0;) {
    const LaneMask group = operands.active & (*operands.sources[1])[std::countr_zero(left)];
    const Bits summary = kSummarise(*operands.sources[0], group);
    for_each_lane(group, [&](unsigned lane) { (*operands.results[0])[lane] = summary; });
    left &= ~group;
  }
}

Bits ballot(const Lanes& votes, LaneMask group) { return true_lanes(votes) & group; }
Bits any_votes(const Lanes& votes, LaneMask group) { return ballot(votes, group) != 0 ? 1 : 0; }
Bits all_vote(const Lanes& votes, LaneMask group) { return ballot(votes, group) == group ? 1 : 0; }

template <class T, class Combine>
Bits reduce(const Lanes& values, LaneMask group) {
  auto total = static_cast<T>(values[std::countr_zero(group)]);
  for_each_lane(group & (group - 1), [&](unsigned lane) { total = Combine{}(total, static_cast<T>(values[lane])); });
  return total;
}

template <class T>
void match_any(const Operands& operands) {
  const Lanes& values = *operands.sources[0];
  for_each_lane(operands.active, [&](unsigned lane) {
    Bits equals = 0;
    for_each_lane(operands.active & (*operands.sources[1])[lane], [&](unsigned other) {
      if (static_cast<T>(values[other]) == static_cast<T>(values[lane])) equals |= Bits{1} << other;
    });
    (*operands.results[0])[lane] = equals;
  });
}

using Least = decltype([](auto a, auto b) { return std::min(a, b); });
using Greatest = decltype([](auto a, auto b) { return std::max(a, b); });

}  // namespace

Operation find_collective(std::string_view opcode) {
  static const std::map<std::string_view, Operation> operations{
      {"shfl.sync.up.b32", shuffle<Shuffle::kUp>},
      {"shfl.sync.down.b32", shuffle<Shuffle::kDown>},
      {"shfl.sync.bfly.b32", shuffle<Shuffle::kButterfly>},
      {"shfl.sync.idx.b32", shuffle<Shuffle::kIndex>},
      {"vote.sync.ballot.b32", for_each_group<ballot>},
      {"vote.sync.any.pred", for_each_group<any_votes>},
      {"vote.sync.all.pred", for_each_group<all_vote>},
      {"match.any.sync.b32", match_any<std::uint32_t>},
      {"match.any.sync.b64", match_any<std::uint64_t>},
      {"redux.sync.add.s32", for_each_group<reduce<std::uint32_t, std::plus<>>>},
      {"redux.sync.add.u32", for_each_group<reduce<std::uint32_t, std::plus<>>>},
      {"redux.sync.min.s32", for_each_group<reduce<std::int32_t, Least>>},
      {"redux.sync.min.u32", for_each_group<reduce<std::uint32_t, Least>>},
      {"redux.sync.max.s32", for_each_group<reduce<std::int32_t, Greatest>>},
      {"redux.sync.max.u32", for_each_group<reduce<std::uint32_t, Greatest>>},
      {"redux.sync.and.b32", for_each_group<reduce<std::uint32_t, std::bit_and<>>>},
      {"redux.sync.or.b32", for_each_group<reduce<std::uint32_t, std::bit_or<>>>},
      {"redux.sync.xor.b32", for_each_group<reduce<std::uint32_t, std::bit_xor<>>>},
  };
  const auto found = operations.find(opcode);
  return found != operations.end() ? found->second : nullptr;
}

}  // namespace berth::ptx
