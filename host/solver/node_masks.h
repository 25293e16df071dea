#pragma once

#include <algorithm>
#include <bit>
#include <functional>

#include "kernels/rules/portable.h"

namespace berth {

template <class Visit>
void for_each_node_in(std::int32_t word, Word nodes, const Visit& visit) {
  for (; nodes != 0; nodes &= nodes - 1) visit(word * kWordBits + std::countr_zero(nodes));
}

/// `visit` may clear the node's own bit.
template <class Visit>
void for_each_node(std::span<const Word> mask, const Visit& visit) {
  for (std::int32_t word = 0; word < std::ssize(mask); ++word) for_each_node_in(word, mask[word], visit);
}

inline void set_bit(std::span<Word> mask, NodeId node, bool value) {
  Word& word = mask[word_of(node)];
  word = value ? word | bit_of(node) : word & ~bit_of(node);
}

inline void unite(std::span<Word> mask, std::span<const Word> more) {
  std::ranges::transform(mask, more, mask.begin(), std::bit_or{});
}

inline void intersect(std::span<Word> mask, std::span<const Word> other) {
  std::ranges::transform(mask, other, mask.begin(), std::bit_and{});
}

inline void subtract(std::span<Word> mask, std::span<const Word> less) {
  std::ranges::transform(mask, less, mask.begin(), [](Word a, Word b) { return a & ~b; });
}

}  // namespace berth
