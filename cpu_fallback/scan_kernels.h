// Kernels that run one rule over many nodes. `Target` is a VectorTarget, or has the same members.
#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "kernels/backend.h"
#include "kernels/rules/masks.h"

namespace berth {

/// Steps through the vectors of nodes that have a bit in one word.
template <int kWidth>
class Vectors {
 public:
  BERTH_RULE Vectors(std::int32_t word, Word nodes) : word_(word), left_(nodes) {}

  BERTH_RULE bool next() {
    constexpr Word kLaneBits = (Word{1} << kWidth) - 1;
    if (left_ == 0) return false;
    const int offset = std::countr_zero(left_) & -kWidth;
    first = word_ * kWordBits + offset;
    bits = static_cast<unsigned>(left_ >> offset & kLaneBits);
    left_ &= ~(kLaneBits << offset);
    return true;
  }

  NodeId first = 0;
  unsigned bits = 0;

 private:
  std::int32_t word_;
  Word left_;
};

template <class Target>
BERTH_RULE std::array<std::int64_t, Target::kWidth> lanes_of(typename Target::Adjacent::Int values) {
  return std::bit_cast<std::array<std::int64_t, Target::kWidth>>(values);
}

/// Each step compares every lane with the one `kDistance` away.
template <class Target, int kDistance = Target::kWidth / 2>
BERTH_RULE std::int64_t greatest_lane(typename Target::Adjacent::Int values) {
  if constexpr (Target::kWidth == 1) {
    return values;
  } else if constexpr (kDistance == 0) {
    return values[0];
  } else {
    const auto swapped = [&]<int... kLanes>(std::integer_sequence<int, kLanes...>) {
      return __builtin_shufflevector(values, values, (kLanes ^ kDistance)...);
    };
    return greatest_lane<Target, kDistance / 2>(
        greater(values, swapped(std::make_integer_sequence<int, Target::kWidth>{})));
  }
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

/// The word's nodes whose column holds at least `amount`.
template <class Target>
BERTH_RULE Word with_room(const std::int64_t* column, std::int32_t word, std::int64_t amount) {
  Word enough = 0;
  for (int offset = 0; offset < kWordBits; offset += Target::kWidth) {
    const typename Target::Adjacent lanes(word * kWordBits + offset);
    enough |= Word{Target::bits_of(has_room(lanes.load(column), amount))} << offset;
  }
  return enough;
}

/// Those of the word's nodes that the shape fits. Pod slots go last, as they seldom run out.
template <class Target>
BERTH_RULE Word fitting(const MatchedShape& matched, std::int32_t word, Word nodes) {
  for (std::int32_t turn = 1; turn <= matched.shape.fit.size() && nodes != 0; ++turn) {
    const Ask& ask = matched.tables.asks[matched.shape.fit.begin + (turn == matched.shape.fit.size() ? 0 : turn)];
    nodes &= with_room<Target>(matched.tables.column(ask.free), word, ask.amount);
  }
  return nodes;
}

/// A feasible node with all of the preferences, or kNoNode. There nearly always is one.
template <class Target>
NodeId find_with_all(const MatchedShape& matched, Range preferences) {
  using Tile = typename Target::Tile;
  for (std::int32_t first = 0; first < matched.tables.word_count; first += kTileWords) {
    Tile tile = Tile::load(matched.eligible() + first);
    for (std::int32_t index = preferences.begin; index < preferences.end; ++index)
      tile &= Tile::load(matched.preferred(index) + first);
    std::array<Word, kTileWords> nodes;
    tile.store(nodes.data());
    for (unsigned words = tile.occupied_words(); words != 0; words &= words - 1) {
      const int word = std::countr_zero(words);
      if (const Word found = fitting<Target>(matched, first + word, nodes[word]))
        return (first + word) * kWordBits + std::countr_zero(found);
    }
  }
  return kNoNode;
}

/// The greatest raw score among the feasible nodes, and a node that has it.
template <class Target>
std::pair<std::int64_t, NodeId> find_extreme(const MatchedShape& matched, Range preferences) {
  NodeId witness = find_with_all<Target>(matched, preferences);
  if (witness != kNoNode) return {matched.raw_score(OneNode(witness), preferences), witness};
  std::int64_t most = -1;
  for (std::int32_t word = 0; word < matched.tables.word_count && !preferences.empty(); ++word) {
    if (most >= 0 && matched.raw_score_bound(word, preferences) <= most) continue;
    for (Vectors<Target::kWidth> vectors(word, fitting<Target>(matched, word, matched.eligible()[word]));
         vectors.next();) {
      const typename Target::Adjacent lanes(vectors.first);
      const auto raw = lanes.to_int(matched.raw_score(lanes, preferences));
      for (unsigned bits = vectors.bits; (bits &= Target::bits_of(raw > most)) != 0;) {
        const int lane = std::countr_zero(bits);
        most = lanes_of<Target>(raw)[lane];
        witness = vectors.first + lane;
      }
    }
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

/// Whether the word's eligible nodes all meet the same preferences. Like nodes lie together, so most words' do.
BERTH_RULE bool is_uniform(const MatchedShape& matched, std::int32_t word) {
  const Word eligible = matched.eligible()[word];
  bool uniform = true;
  for (std::int32_t index = matched.shape.taints.begin; index < matched.shape.images.end; ++index) {
    const Word meeting = matched.preferred(index)[word] & eligible;
    uniform &= meeting == 0 || meeting == eligible;
  }
  return uniform;
}

template <class Target, class Asks>
void score_row(const MatchedShape& matched, const Extremes& extremes, Key* __restrict keys) {
  const Scorer<Asks> scorer(matched, extremes);
  for (std::int32_t word = 0; word < matched.tables.word_count; ++word) {
    const Word eligible = matched.eligible()[word];
    const bool shares_total = eligible != 0 && is_uniform(matched, word);
    const std::int64_t shared =
        shares_total ? scorer.preference_total(OneNode(word * kWordBits + std::countr_zero(eligible))) : 0;
    for (int offset = 0; offset < kWordBits; offset += Target::kWidth) {
      const NodeId first = word * kWordBits + offset;
      const typename Target::Adjacent lanes(first);
      typename Target::Adjacent::Int scored{};
      if ((eligible >> offset & ((Word{1} << Target::kWidth) - 1)) != 0) {
        const auto key = scorer.key(lanes, shares_total ? lanes.num(shared) : scorer.preference_total(lanes));
        scored = lanes.test(matched.eligible()) ? key : kInfeasible;
      }
      std::memcpy(keys + first, &scored, sizeof scored);
    }
  }
}

template <class Target, class Asks>
void rescore(const MatchedShape& matched, const Extremes& extremes, std::span<const NodeId> nodes,
             Key* __restrict keys) {
  const Scorer<Asks> scorer(matched, extremes);
  for (std::size_t done = 0; done < nodes.size(); done += Target::kWidth) {
    const auto scored = scorer.key(Target::listed(nodes.data() + done));
    std::memcpy(keys + done, &scored, sizeof scored);
  }
}

template <class Target>
KeySummary summarise(const Key* keys, Word among) {
  typename Target::Adjacent::Int best{};
  Word feasible = 0;
  for (int offset = 0; offset < kWordBits; offset += Target::kWidth) {
    const typename Target::Adjacent lanes(offset);
    const auto some = lanes.test(&among) ? lanes.load(keys) : kInfeasible;
    feasible |= Word{Target::bits_of(some != kInfeasible)} << offset;
    best = greater(best, some);
  }
  return {greatest_lane<Target>(best), feasible};
}

template <class Target>
void keep_short(const Tables& tables, const std::int64_t* column, std::int64_t amount, Word* mask) {
  for (std::int32_t word = 0; word < tables.word_count; ++word) {
    if (mask[word] != 0) mask[word] &= ~with_room<Target>(column, word, amount);
  }
}

}  // namespace berth
