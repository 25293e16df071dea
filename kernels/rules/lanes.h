// A rule is a template over "lanes": the nodes that it judges at once. A CUDA thread and the
// portable CPU path use OneNode; the vectorised paths bring their own, with the same members.
#pragma once

#include <cmath>

#include "kernels/rules/portable.h"

namespace berth {

/// kube-scheduler's arithmetic, as it stands.
struct ScalarMath {
  using Int = std::int64_t;  ///< What a column holds.
  using Num = std::int64_t;  ///< A whole number, in the form in which the lanes divide best.
  using Real = double;
  using Mask = bool;

  BERTH_RULE static Mask all() { return true; }
  BERTH_RULE static Num num(std::int64_t value) { return value; }
  BERTH_RULE static Num to_num(Int value) { return value; }
  BERTH_RULE static Int to_int(Num value) { return value; }
  BERTH_RULE static Real to_real(Num value) { return static_cast<Real>(value); }
  BERTH_RULE static Num truncate(Real value) { return static_cast<Num>(value); }
  BERTH_RULE static Real square_root(Real value) { return std::sqrt(value); }

  /// Rules call it with a dividend >= 0, a divisor > 0 and a result of at most kMaxNodeScore.
  BERTH_RULE static Num quotient(Num dividend, Num divisor) {
    // Processors and GPUs alike divide 32-bit numbers several times faster.
    if ((dividend | divisor) >> 32 != 0) return dividend / divisor;
    return static_cast<std::uint32_t>(dividend) / static_cast<std::uint32_t>(divisor);
  }
};

struct OneNode : ScalarMath {
  static constexpr Int kLaneBits = 1;
  NodeId node;

  BERTH_RULE explicit OneNode(NodeId id) : node(id) {}
  BERTH_RULE Int load(const std::int64_t* column) const { return column[node]; }
  BERTH_RULE Mask test(const Word* mask) const { return contains(mask, node); }
};

/// The same idea for mask expressions, whose lanes are words.
struct OneWord {
  Word bits;

  BERTH_RULE static OneWord filled(Word bits) { return {bits}; }
  BERTH_RULE static OneWord load(const Word* words) { return {*words}; }
  BERTH_RULE void operator|=(OneWord other) { bits |= other.bits; }
  BERTH_RULE void operator&=(OneWord other) { bits &= other.bits; }
  BERTH_RULE void invert() { bits = ~bits; }
};

template <class T>
BERTH_RULE T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
BERTH_RULE T greater(T a, T b) {
  return a > b ? a : b;
}

}  // namespace berth
