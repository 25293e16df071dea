// Small kernels with which the interpreter itself is tested. Each function runs one block, and gives a value
// for each of its threads.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/rules/portable.h"

namespace berth::ptx {

inline constexpr int kSampleThreads = 256;
using Values = std::vector<std::int64_t>;

/// Each of these copies its input, unless a fault is planted in it.
namespace planted {

Values host_pointer(const Values& input, bool is_faulty);
Values misaligned_access(const Values& input, bool is_faulty);
Values access_past_the_end(const Values& input, bool is_faulty);
Values unwritten_global_byte(const Values& input, bool is_faulty);
Values unwritten_shared_byte(const Values& input, bool is_faulty);
Values unwritten_result(const Values& input, bool is_faulty);
Values no_barrier_before_read(const Values& input, bool is_faulty);
Values no_barrier_before_write(const Values& input, bool is_faulty);
Values no_warp_barrier(const Values& input, bool is_faulty);
Values barrier_of_some_threads(const Values& input, bool is_faulty);
Values fused_rule(const Values& input, bool is_faulty);
Values fusable_product(const Values& input, bool is_faulty);
Values unknown_instruction(const Values& input, bool is_faulty);

}  // namespace planted

/// Many kinds of instruction, with loops and branches that part a warp's lanes. The host has the right answer.
BERTH_RULE std::int64_t scramble(std::int64_t value) {
  constexpr int kDigits = 8;
  std::int8_t digits[kDigits] = {};  // NOLINT(modernize-avoid-c-arrays): it must lie in local memory
  const auto bits = static_cast<std::uint64_t>(value);
  for (std::uint64_t rest = bits >> bits % 64; rest != 0; rest /= 251) digits[rest % kDigits] ^= rest % 251;

  const auto low = static_cast<std::int32_t>(value);
  const auto high = static_cast<std::uint32_t>(bits >> 32);
  std::uint64_t result = digits[high % kDigits] + (value >> high % 64) / 7;
  result ^= low < 0 ? low / (static_cast<std::int32_t>(high % 99) + 1) : value % (std::int64_t{low} + 1);
  result += high << (bits & 31) | high >> (-bits & 31);
  result -= static_cast<std::int64_t>(static_cast<double>(value) / 3.0 - static_cast<float>(low) * 0.3F);
  return static_cast<std::int64_t>(result * bits);
}

Values scramble_on_device(const Values& input);

enum class Exchange { kFromNext, kFromPreviousInEight, kFromOpposite, kFromLaneFive, kOddLanes, kSumOfOdd, kLeast };
Values exchange_in_warps(const Values& input, Exchange exchange);

}  // namespace berth::ptx
