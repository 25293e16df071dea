// Kernels that run one rule over many nodes. `Target` is a VectorTarget, or has the same members.
#pragma once

#include <bit>
#include <cstring>

#include "kernels/backend.h"
#include "kernels/rules/masks.h"

namespace berth {

/// Calls `visit(lanes, first node, bits)` for each vector of nodes that has a bit in the word.
template <class Target, class Visit>
BERTH_RULE void for_each_vector(std::int32_t word, Word bits, const Visit& visit) {
  constexpr Word kLaneBits = (Word{1} << Target::kWidth) - 1;
  while (bits != 0) {
    const int offset = std::countr_zero(bits) & -Target::kWidth;
    const NodeId first = word * kWordBits + offset;
    visit(typename Target::Adjacent(first), first, static_cast<unsigned>(bits >> offset & kLaneBits));
    bits &= ~(kLaneBits << offset);
  }
}

template <class Target>
BERTH_RULE std::array<std::int64_t, Target::kWidth> lanes_of(typename Target::Adjacent::Int values) {
  return std::bit_cast<std::array<std::int64_t, Target::kWidth>>(values);
}

template <class Target>
void evaluate_mask(const Tables& tables, Range expression, Word* mask) {
  for (std::int32_t word = 0; word < tables.word_count; word += kTileWords) {
    evaluate<typename Target::Tile>(tables, expression, word).store(mask + word);
  }
}

template <class Target>
MatchedShape evaluate_masks(const Tables& tables, ShapeId id, Word* masks) {
  const Shape& shape = tables.shapes[id];
  for (std::int32_t index = 0; index < shape.mask_count(); ++index) {
    evaluate_mask<Target>(tables, mask_expression(tables, shape, index), tables.mask(masks, index));
  }
  return {tables, shape, masks};
}

/// The greatest raw score among the feasible nodes, and a node that has it.
template <class Target>
std::pair<std::int64_t, NodeId> find_extreme(const MatchedShape& matched, Range preferences) {
  std::int64_t possible = 0;
  for (const Preference& each : slice(matched.tables.preferences, preferences)) possible += each.weight;
  std::int64_t most = -1;
  NodeId witness = kNoNode;
  for (std::int32_t word = 0; word < matched.tables.word_count && most < possible; ++word) {
    if (most >= 0 && matched.raw_score_bound(word, preferences) <= most) continue;
    for_each_vector<Target>(word, matched.eligible()[word], [&](const auto& lanes, NodeId first, unsigned bits) {
      bits &= Target::bits_of(fits(lanes, matched.tables, matched.shape));
      if (bits == 0) return;
      const auto raw = lanes.to_int(matched.raw_score(lanes, preferences));
      for (bits &= Target::bits_of(raw > most); bits != 0; bits &= Target::bits_of(raw > most)) {
        const int lane = std::countr_zero(bits);
        most = lanes_of<Target>(raw)[lane];
        witness = first + lane;
      }
    });
  }
  return {greater<std::int64_t>(most, 0), witness};
}

template <class Target>
WitnessedExtremes find_extremes(const MatchedShape& matched) {
  const auto [taints, taint_witness] = find_extreme<Target>(matched, matched.shape.taints);
  if (taint_witness == kNoNode) return {};
  const auto [affinity, affinity_witness] = find_extreme<Target>(matched, matched.shape.affinity);
  return {{taints, affinity}, taint_witness, affinity_witness};
}

template <class Target>
void score_row(const MatchedShape& matched, const Extremes& extremes, Key* keys) {
  for (std::int32_t word = 0; word < matched.tables.word_count; ++word) {
    if (matched.eligible()[word] != ~Word{0})
      std::memset(keys + std::ptrdiff_t{word} * kWordBits, 0, kWordBits * sizeof(Key));
    for_each_vector<Target>(word, matched.eligible()[word], [&](const auto& lanes, NodeId first, unsigned /*bits*/) {
      const auto scored = matched.key(lanes, extremes);
      std::memcpy(keys + first, &scored, sizeof scored);
    });
  }
}

template <class Target>
void match_row(const Tables& tables, const RowJob& job) {
  const MatchedShape matched = evaluate_masks<Target>(tables, job.shape, job.masks);
  *job.extremes = find_extremes<Target>(matched).values;
  score_row<Target>(matched, *job.extremes, job.keys);
}

template <class Target>
void rescore(const MatchedShape& matched, const Extremes& extremes, std::span<const NodeId> nodes, Key* keys) {
  for (std::size_t done = 0; done < nodes.size(); done += Target::kWidth) {
    // A vector that is not full repeats the last node.
    std::array<NodeId, Target::kWidth> listed;
    for (std::size_t lane = 0; lane < listed.size(); ++lane)
      listed[lane] = nodes[lesser(done + lane, nodes.size() - 1)];
    const auto scored = lanes_of<Target>(matched.key(Target::listed(listed.data()), extremes));
    for (std::size_t lane = 0; lane < listed.size() && done + lane < nodes.size(); ++lane)
      keys[done + lane] = scored[lane];
  }
}

template <class Target>
std::int32_t find_short(const Tables& tables, Column column, std::int64_t amount, const Word* among, Word* found) {
  const std::int64_t* amounts = tables.column(column);
  std::int32_t count = 0;
  for (std::int32_t word = 0; word < tables.word_count; ++word) {
    Word enough = 0;
    for (int offset = 0; offset < kWordBits && among[word] != 0; offset += Target::kWidth) {
      const typename Target::Adjacent lanes(word * kWordBits + offset);
      enough |= Word{Target::bits_of(has_room(lanes.load(amounts), amount))} << offset;
    }
    found[word] = among[word] & ~enough;
    count += std::popcount(found[word]);
  }
  return count;
}

template <class Target>
std::int32_t count_nodes(const Tables& tables, const Word* mask) {
  std::int32_t count = 0;
  for (std::int32_t word = 0; word < tables.word_count; ++word) count += std::popcount(mask[word]);
  return count;
}

}  // namespace berth
