#include <immintrin.h>

#include "cpu_fallback/entry_points.h"
#include "cpu_fallback/vector_lanes.h"

namespace berth {
namespace {

struct Avx2 {
  static constexpr int kWidth = 4;
  using Int = std::int64_t __attribute__((vector_size(32)));
  using Real = double __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
  using Rough = RoughMath<Floats>;
  static constexpr Int kLaneBits{1, 2, 4, 8};

  // AVX2 cannot convert 64-bit integers, but one below 2^52 is the mantissa of 2^52 plus itself.
  static constexpr double kShift = 0x1p52;
  static constexpr auto kShiftBits = std::bit_cast<std::int64_t>(kShift);
  BERTH_RULE static Real to_num(Int value) { return std::bit_cast<Real>(value | kShiftBits) - kShift; }
  BERTH_RULE static Int to_int(Real value) { return std::bit_cast<Int>(value + kShift) ^ kShiftBits; }

  BERTH_RULE static Real truncate(Real value) { return _mm256_round_pd(value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }
  BERTH_RULE static Real square_root(Real value) { return _mm256_sqrt_pd(value); }

  /// Exact: a quotient below 128 that is not whole is at least 2^-46 below the next whole number,
  /// and rounding moves it by at most 2^-47.
  BERTH_RULE static Real quotient(Real dividend, Real divisor) { return truncate(dividend / divisor); }

  BERTH_RULE static unsigned bits_of_floats(auto mask) { return _mm256_movemask_ps(std::bit_cast<Floats>(mask)); }
  BERTH_RULE static unsigned bits_of(Int mask) { return _mm256_movemask_pd(std::bit_cast<Real>(mask)); }
};

}  // namespace

const KernelSet& avx2_kernels() { return EntryPoints<VectorTarget<Avx2>>::kSet; }

}  // namespace berth
