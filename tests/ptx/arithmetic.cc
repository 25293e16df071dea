// Compiled with -fwrapv, since PTX's signed integers wrap.
#include "tests/ptx/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <utility>

namespace berth::ptx {
namespace {

using U32 = std::uint32_t;

template <class T>
constexpr U32 kWidth = 8 * sizeof(T);

template <class T>
T from_bits(Bits bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return (bits & 1) != 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<std::conditional_t<kWidth<T> == 32, U32, Bits>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
Bits to_bits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<kWidth<T> == 32, U32, Bits>>(value);
  } else {
    return static_cast<Bits>(value);
  }
}

template <class Function, class Result, class... Sources, std::size_t... kIndex>
void apply_to_lanes(const Operands& operands, std::index_sequence<kIndex...> /*indexes*/) {
  Lanes& result = *operands.results[0];
  const auto sources = operands.sources;
#pragma omp simd
  for (unsigned lane = 0; lane < kWarpLanes; ++lane)
    result[lane] = to_bits<Result>(Function{}(from_bits<Sources>((*sources[kIndex])[lane])...));
}

template <class Function, class Result, class... Sources>
Operation operation_of(Result (Function::* /*call*/)(Sources...) const) {
  return [](const Operands& operands) {
    apply_to_lanes<Function, Result, Sources...>(operands, std::index_sequence_for<Sources...>{});
  };
}

/// Toward zero and saturating, with NaN as 0.
template <class Integer, class Float>
Integer saturate(Float value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<Float>(Limits::min())) return Limits::min();
  return value >= static_cast<Float>(Limits::max()) ? Limits::max() : static_cast<Integer>(value);
}

/// The lowest `count` bits.
constexpr Bits low_bits(U32 count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

template <class T>
T extract_field(T value, U32 position, U32 length) {
  position = std::min(position & 0xFF, kWidth<T>);
  length &= 0xFF;
  const U32 inside = std::min(length, kWidth<T> - position);
  const Bits field = to_bits(value) >> position % 64 & low_bits(inside);
  const bool is_negative = std::is_signed_v<T> && length != 0 && (value >> (position + inside - 1) & 1) != 0;
  return static_cast<T>(is_negative ? field | ~low_bits(inside) : field);
}

U32 permute_bytes(U32 low, U32 high, U32 selectors) {
  U32 result = 0;
  for (U32 place = 0; place < 4; ++place, selectors >>= 4) {
    const auto byte = static_cast<std::int8_t>((Bits{high} << 32 | low) >> 8 * (selectors & 7));
    result |= static_cast<U32>(((selectors & 8) != 0 ? byte >> 7 : byte) & 0xFF) << 8 * place;
  }
  return result;
}

class ArithmeticTable {
 public:
  ArithmeticTable() {
    define_logic<bool>("pred");
    define_for_width<std::int16_t>("16");
    define_for_width<std::int32_t>("32");
    define_for_width<std::int64_t>("64");
    define_conversions_from<std::int8_t>("s8");
    define_conversions_from<std::uint8_t>("u8");
    define_floats<float>("f32");
    define_floats<double>("f64");
    define("cvt.f64", "f32", [](float a) -> double { return a; });
    define("cvt.rn.f32", "f64", [](double a) { return static_cast<float>(a); });
    define("prmt", "b32", [](U32 a, U32 b, U32 c) { return permute_bytes(a, b, c); });
    define("shf.l.wrap", "b32", [](U32 a, U32 b, U32 c) -> U32 { return (Bits{b} << 32 | a) << c % 32 >> 32; });
    define("shf.r.wrap", "b32", [](U32 a, U32 b, U32 c) -> U32 { return (Bits{b} << 32 | a) >> c % 32; });
  }

  Operation find(std::string_view opcode) const {
    const auto found = operations_.find(opcode);
    return found != operations_.end() ? found->second : nullptr;
  }

 private:
  /// The function's signature says how each operand is read, and how the result is written.
  template <class Function>
  void define(std::string_view name, std::string_view type, Function /*function*/) {
    insert(name, type, operation_of(&Function::operator()));
  }

  [[gnu::noinline]] void insert(std::string_view name, std::string_view type, Operation operation) {
    operations_[std::string(name).append(".").append(type)] = operation;
  }

  template <class Signed>
  void define_for_width(const std::string& width) {
    using Unsigned = std::make_unsigned_t<Signed>;
    define_integers<Signed>("s" + width);
    define_integers<Unsigned>("u" + width);
    define_bits<Unsigned>("b" + width);
    define("abs", "s" + width, [](Signed a) -> Signed { return a < 0 ? -a : a; });
    define("neg", "s" + width, [](Signed a) -> Signed { return -a; });
  }

  template <class T>
  void define_logic(std::string_view type) {
    define("mov", type, [](T a) { return a; });
    define("not", type, [](T a) -> T { return a ^ static_cast<T>(-1); });
    define("and", type, [](T a, T b) -> T { return a & b; });
    define("or", type, [](T a, T b) -> T { return a | b; });
    define("xor", type, [](T a, T b) -> T { return a ^ b; });
  }

  template <class T>
  void define_selection(std::string_view type) {
    define("mov", type, [](T a) { return a; });
    define("selp", type, [](T a, T b, bool first) { return first ? a : b; });
    define("setp.eq", type, [](T a, T b) { return a == b; });
    define("setp.ne", type, [](T a, T b) { return a < b || a > b; });
    define("setp.lt", type, [](T a, T b) { return a < b; });
    define("setp.le", type, [](T a, T b) { return a <= b; });
    define("setp.gt", type, [](T a, T b) { return a > b; });
    define("setp.ge", type, [](T a, T b) { return a >= b; });
  }

  template <class T>
  void define_shifts(std::string_view type) {
    define("shl", type, [](T a, U32 by) -> T { return by < kWidth<T> ? a << by : 0; });
    define("shr", type, [](T a, U32 by) -> T { return by < kWidth<T> ? a >> by : a >> (kWidth<T> - 1) >> 1; });
  }

  template <class T>
  void define_bits(std::string_view type) {
    define_logic<T>(type);
    define_selection<T>(type);
    define_shifts<T>(type);
    define("popc", type, [](T a) { return std::popcount(a); });
    define("clz", type, [](T a) { return std::countl_zero(a); });
    define("brev", type, [](T a) {
      T reversed = 0;
      for (U32 bit = 0; bit < kWidth<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
      return reversed;
    });
    define("bfi", type, [](T field, T into, U32 position, U32 length) -> T {
      position &= 0xFF;
      if (position >= kWidth<T>) return into;
      const Bits mask = low_bits(length & 0xFF) << position;
      return (into & ~mask) | (Bits{field} << position & mask);
    });
    // For `atom`, and for `mov` with a pair of halves.
    define("exch", type, [](T /*old*/, T value) { return value; });
    define("cas", type, [](T old, T expected, T value) { return old == expected ? value : old; });
    define("pack", type, [](T low, T high) -> T { return (low & low_bits(kWidth<T> / 2)) | high << kWidth<T> / 2; });
    insert("unpack", type, [](const Operands& operands) {
      for (unsigned lane = 0; lane < kWarpLanes; ++lane) {
        const T whole = from_bits<T>((*operands.sources[0])[lane]);
        (*operands.results[0])[lane] = whole & low_bits(kWidth<T> / 2);
        (*operands.results[1])[lane] = whole >> kWidth<T> / 2;
      }
    });
  }

  template <class T>
  void define_integers(std::string_view type) {
    using Wide = std::conditional_t<kWidth<T> == 64, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
                                    std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
    define_selection<T>(type);
    define_shifts<T>(type);
    define_conversions_from<T>(type);
    define("add", type, [](T a, T b) -> T { return a + b; });
    define("sub", type, [](T a, T b) -> T { return a - b; });
    define("min", type, [](T a, T b) { return a < b ? a : b; });
    define("max", type, [](T a, T b) { return a > b ? a : b; });
    define("mul.lo", type, [](T a, T b) -> T { return a * b; });
    define("mad.lo", type, [](T a, T b, T c) -> T { return a * b + c; });
    define("mul.hi", type, [](T a, T b) -> T { return Wide{a} * b >> kWidth<T>; });
    // PTX leaves a division by zero undefined but does not trap, and lanes that are not active hold anything.
    define("div", type, [](T a, T b) -> T { return b == 0 ? -1 : std::cmp_equal(b, -1) ? -a : a / b; });
    define("rem", type, [](T a, T b) -> T { return b == 0 ? -1 : std::cmp_equal(b, -1) ? 0 : a % b; });
    define("bfe", type, [](T a, U32 position, U32 length) { return extract_field(a, position, length); });
    if constexpr (kWidth<T> < 64) {
      define("mul.wide", type, [](T a, T b) { return Wide{a} * b; });
      define("mad.wide", type, [](T a, T b, Wide c) { return Wide{a} * b + c; });
    }
    if constexpr (std::is_unsigned_v<T>) {
      define("bfind", type, [](T a) -> U32 { return kWidth<T> - 1 - std::countl_zero(a); });
      define("bfind.shiftamt", type, [](T a) -> U32 { return a == 0 ? -1 : std::countl_zero(a); });
    }
  }

  template <class From>
  void define_conversions_from(std::string_view type) {
    define("cvt.s16", type, [](From a) { return static_cast<std::int16_t>(a); });
    define("cvt.u16", type, [](From a) { return static_cast<std::uint16_t>(a); });
    define("cvt.s32", type, [](From a) { return static_cast<std::int32_t>(a); });
    define("cvt.u32", type, [](From a) { return static_cast<std::uint32_t>(a); });
    define("cvt.s64", type, [](From a) { return static_cast<std::int64_t>(a); });
    define("cvt.u64", type, [](From a) { return static_cast<std::uint64_t>(a); });
    define("cvt.rn.f32", type, [](From a) { return static_cast<float>(a); });
    define("cvt.rn.f64", type, [](From a) { return static_cast<double>(a); });
  }

  /// Only the forms that IEEE 754 defines exactly, so that the host's result is the device's.
  template <class T>
  void define_floats(const std::string& type) {
    define_selection<T>(type);
    define("setp.equ", type, [](T a, T b) { return !(a < b || a > b); });
    define("setp.neu", type, [](T a, T b) { return a != b; });
    define("setp.ltu", type, [](T a, T b) { return !(a >= b); });
    define("setp.leu", type, [](T a, T b) { return !(a > b); });
    define("setp.gtu", type, [](T a, T b) { return !(a <= b); });
    define("setp.geu", type, [](T a, T b) { return !(a < b); });
    define("setp.nan", type, [](T a, T b) { return std::isunordered(a, b); });
    define("setp.num", type, [](T a, T b) { return !std::isunordered(a, b); });
    define("add.rn", type, [](T a, T b) { return a + b; });
    define("sub.rn", type, [](T a, T b) { return a - b; });
    define("mul.rn", type, [](T a, T b) { return a * b; });
    define("div.rn", type, [](T a, T b) { return a / b; });
    define("fma.rn", type, [](T a, T b, T c) { return std::fma(a, b, c); });
    define("rcp.rn", type, [](T a) { return 1 / a; });
    define("sqrt.rn", type, [](T a) { return std::sqrt(a); });
    define("abs", type, [](T a) { return std::abs(a); });
    define("neg", type, [](T a) { return -a; });
    define("copysign", type, [](T sign, T a) { return std::copysign(a, sign); });
    define("min", type, [](T a, T b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; });
    define("max", type, [](T a, T b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; });
    define_rounding<T>("cvt.rzi.", type, [](T a) { return std::trunc(a); });
    define_rounding<T>("cvt.rmi.", type, [](T a) { return std::floor(a); });
    define_rounding<T>("cvt.rpi.", type, [](T a) { return std::ceil(a); });
    define_rounding<T>("cvt.rni.", type, [](T a) { return std::nearbyint(a); });
  }

  template <class T, class Round>
  void define_rounding(const std::string& name, const std::string& type, Round round) {
    define(name + type, type, round);
    define(name + "s32", type, [](T a) { return saturate<std::int32_t>(Round{}(a)); });
    define(name + "u32", type, [](T a) { return saturate<std::uint32_t>(Round{}(a)); });
    define(name + "s64", type, [](T a) { return saturate<std::int64_t>(Round{}(a)); });
    define(name + "u64", type, [](T a) { return saturate<std::uint64_t>(Round{}(a)); });
  }

  std::map<std::string, Operation, std::less<>> operations_;
};

}  // namespace

Operation find_arithmetic(std::string_view opcode) {
  static const ArithmeticTable table;
  return table.find(opcode);
}

}  // namespace berth::ptx
