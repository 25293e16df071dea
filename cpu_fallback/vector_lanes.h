// Lanes (see kernels/rules/lanes.h) that are vectors of nodes.
//
// `Isa` gives the vector types and the few operations that the compiler's operators lack. Whole
// numbers are held in doubles, since no instruction divides 64-bit integers.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/rules/lanes.h"

namespace berth {

template <class Isa>
struct VectorMath : Isa {
  using Int = typename Isa::Int;
  using Real = typename Isa::Real;
  using Num = Real;
  using Mask = Int;

  BERTH_RULE static Mask all() { return ~Int{}; }
  BERTH_RULE static Num num(std::int64_t value) { return static_cast<double>(value) - Real{}; }
  BERTH_RULE static Real to_real(Num value) { return value; }
};

/// The nodes from `first` on, which is a multiple of the width.
template <class Isa>
struct AdjacentNodes : VectorMath<Isa> {
  using Int = typename Isa::Int;
  NodeId first;

  BERTH_RULE explicit AdjacentNodes(NodeId node) : first(node) {}

  BERTH_RULE Int load(const std::int64_t* column) const {
    Int values;
    std::memcpy(&values, column + first, sizeof values);
    return values;
  }
  BERTH_RULE Int test(const Word* mask) const {
    return ((Int{} | static_cast<std::int64_t>(mask[word_of(first)] >> (first & (kWordBits - 1)))) & Isa::kLaneBits) !=
           0;
  }
};

/// Any nodes.
template <class Isa>
struct ListedNodes : VectorMath<Isa> {
  using Int = typename Isa::Int;
  const NodeId* nodes;

  BERTH_RULE explicit ListedNodes(const NodeId* list) : nodes(list) {}

  BERTH_RULE Int load(const std::int64_t* column) const {
    return each([column](NodeId node) { return column[node]; });
  }
  BERTH_RULE Int test(const Word* mask) const {
    const Int words = each([mask](NodeId node) { return static_cast<std::int64_t>(mask[word_of(node)]); });
    return (words & 1 << (each([](NodeId node) { return std::int64_t{node}; }) & (kWordBits - 1))) != 0;
  }

 private:
  /// Plain loads, since the gather instructions are slower on many processors.
  template <class ValueOf>
  BERTH_RULE Int each(const ValueOf& value_of) const {
    return [&]<int... kLanes>(std::integer_sequence<int, kLanes...>) { return Int{value_of(nodes[kLanes])...}; }
    (std::make_integer_sequence<int, Isa::kWidth>{});
  }
};

/// One tile of a mask, in vectors.
template <class Isa>
struct TileWords {
  using Vector = typename Isa::Int;
  static constexpr int kWordsPerVector = sizeof(Vector) / sizeof(Word);
  static constexpr int kVectors = kTileWords / kWordsPerVector;
  std::array<Vector, kVectors> parts;

  BERTH_RULE static TileWords filled(Word bits) {
    TileWords tile;
    for (Vector& part : tile.parts) part = Vector{} | static_cast<std::int64_t>(bits);
    return tile;
  }
  BERTH_RULE static TileWords load(const Word* words) {
    TileWords tile;
    for (int part = 0; part < kVectors; ++part)
      std::memcpy(&tile.parts[part], words + std::ptrdiff_t{part} * kWordsPerVector, sizeof(Vector));
    return tile;
  }
  BERTH_RULE void store(Word* words) const {
    for (int part = 0; part < kVectors; ++part)
      std::memcpy(words + std::ptrdiff_t{part} * kWordsPerVector, &parts[part], sizeof(Vector));
  }
  BERTH_RULE void operator|=(const TileWords& other) {
    for (int part = 0; part < kVectors; ++part) parts[part] |= other.parts[part];
  }
  BERTH_RULE void operator&=(const TileWords& other) {
    for (int part = 0; part < kVectors; ++part) parts[part] &= other.parts[part];
  }
  /// A bit for each word that is not zero.
  BERTH_RULE unsigned occupied_words() const {
    unsigned words = 0;
    for (int part = 0; part < kVectors; ++part) words |= Isa::bits_of(parts[part] != 0) << (part * kWordsPerVector);
    return words;
  }
  BERTH_RULE void invert() {
    for (Vector& part : parts) part = ~part;
  }
};

/// What the estimator needs besides operators. An instruction set may have better.
template <class FloatVector>
struct RoughMath {
  using Floats = FloatVector;

  BERTH_RULE static Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
  BERTH_RULE static Floats at_least_zero(Floats values) { return greater(values, Floats{}); }

  /// `chosen` in the lanes that have a bit, and `other` in the rest.
  template <class Vector>
  BERTH_RULE static Vector select(unsigned bits, Vector chosen, Vector other) {
    decltype(Floats{} < Floats{}) lane_bits{};
    for (unsigned lane = 0; lane < sizeof(Floats) / sizeof(float); ++lane) lane_bits[lane] = 1 << lane;
    return (lane_bits & static_cast<int>(bits)) != 0 ? chosen : other;
  }
};

/// What the kernels need to know of an instruction set.
template <class Isa>
struct VectorTarget {
  static constexpr int kWidth = Isa::kWidth;
  using Adjacent = AdjacentNodes<Isa>;
  using Tile = TileWords<Isa>;
  using Floats = typename Isa::Floats;
  using Rough = typename Isa::Rough;

  BERTH_RULE static ListedNodes<Isa> listed(const NodeId* nodes) { return ListedNodes<Isa>(nodes); }
  BERTH_RULE static unsigned bits_of(typename Isa::Int mask) { return Isa::bits_of(mask); }
  BERTH_RULE static unsigned bits_of_floats(decltype(Floats{} < Floats{}) mask) { return Isa::bits_of_floats(mask); }
};

}  // namespace berth
