#include <immintrin.h>

#include "cpu_fallback/entry_points.h"
#include "cpu_fallback/vector_lanes.h"

namespace berth {
namespace {

struct Avx512 {
  static constexpr int kWidth = 8;
  using Int = std::int64_t __attribute__((vector_size(64)));
  using Real = double __attribute__((vector_size(64)));
  using Floats = float __attribute__((vector_size(64)));

  struct Rough {
    BERTH_RULE static Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
    BERTH_RULE static Floats at_least_zero(Floats values) { return _mm512_maskz_max_ps(0xFFFF, values, Floats{}); }
    template <class Vector>
    BERTH_RULE static Vector select(unsigned bits, Vector chosen, Vector other) {
      return std::bit_cast<Vector>(
          _mm512_mask_mov_ps(std::bit_cast<Floats>(other), bits, std::bit_cast<Floats>(chosen)));
    }
  };

  static constexpr Int kLaneBits{1, 2, 4, 8, 16, 32, 64, 128};
  static constexpr __mmask8 kAllLanes = 0xFF;

  BERTH_RULE static Real to_num(Int value) { return __builtin_convertvector(value, Real); }
  BERTH_RULE static Int to_int(Real value) { return __builtin_convertvector(value, Int); }
  BERTH_RULE static Real truncate(Real value) {
    return _mm512_maskz_roundscale_pd(kAllLanes, value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
  }
  BERTH_RULE static Real square_root(Real value) { return _mm512_maskz_sqrt_pd(kAllLanes, value); }

  /// Exact, without the slow divider. The estimate of a quotient of at most 100 is off by less than
  /// 0.01, so the nearest whole number is right or one too many, and the fused remainder tells which.
  BERTH_RULE static Real quotient(Real dividend, Real divisor) {
    constexpr double kRoundsToWhole = 0x1p52;
    const Real shift = kRoundsToWhole - Real{};
    const Real nearest = Real(_mm512_fmadd_pd(dividend, _mm512_maskz_rcp14_pd(kAllLanes, divisor), shift)) - shift;
    return Real(_mm512_fnmadd_pd(nearest, divisor, dividend)) < 0.0 ? nearest - 1.0 : nearest;
  }

  BERTH_RULE static unsigned bits_of_floats(auto mask) { return _mm512_movepi32_mask(std::bit_cast<__m512i>(mask)); }
  BERTH_RULE static unsigned bits_of(Int mask) { return _mm512_movepi64_mask(std::bit_cast<__m512i>(mask)); }
};

}  // namespace

const KernelSet& avx512_kernels() { return EntryPoints<VectorTarget<Avx512>>::kSet; }

}  // namespace berth
