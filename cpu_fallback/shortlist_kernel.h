// Finds a shape's best few nodes, looking only at those that could be among them.
#pragma once

#include "cpu_fallback/best_nodes.h"

namespace berth {

/// A bit for each of a shape's first taint and affinity preferences.
using PreferenceBits = std::uint32_t;

BERTH_RULE Range selectable_preferences(const Shape& shape) {
  return {shape.taints.begin, lesser(shape.affinity.end, shape.taints.begin + 31)};
}

/// The tile's eligible nodes that meet the chosen preferences. To meet a taint's is not to have it.
template <class Tile>
BERTH_RULE Tile meeting(const MatchedShape& matched, std::int32_t word, PreferenceBits chosen) {
  Tile nodes = Tile::load(matched.eligible() + word);
  for (; chosen != 0; chosen &= chosen - 1) {
    const std::int32_t index = matched.shape.taints.begin + std::countr_zero(chosen);
    Tile preferred = Tile::load(matched.preferred(index) + word);
    if (index < matched.shape.taints.end) preferred.invert();
    nodes &= preferred;
  }
  return nodes;
}

/// The preferences without which a node stays below `cutoff`, even if it is perfect otherwise.
BERTH_RULE PreferenceBits needed_preferences(const MatchedShape& matched, const Extremes& extremes, Key cutoff) {
  const Shape& shape = matched.shape;
  const Scoring& scoring = matched.tables.scorings[shape.scoring];
  const std::int64_t others =
      kMaxNodeScore * (scoring.fit_weight + (shape.balanced.empty() ? 0 : scoring.balance_weight) +
                       (shape.images.empty() ? 0 : scoring.image_weight));
  std::int64_t all_affinity = 0;
  for (const Preference& each : slice(matched.tables.preferences, shape.affinity)) all_affinity += each.weight;
  PreferenceBits needed = 0;
  for (std::int32_t index = shape.taints.begin; index < selectable_preferences(shape).end; ++index) {
    const bool is_taint = index < shape.taints.end;
    const std::int64_t affinity = all_affinity - (is_taint ? 0 : matched.tables.preferences[index].weight);
    const std::int64_t best = others +
                              scoring.taint_weight * taint_score<ScalarMath>(is_taint ? 1 : 0, extremes.taints) +
                              scoring.affinity_weight * affinity_score<ScalarMath>(affinity, extremes.affinity);
    if (best < total_of(cutoff)) needed |= PreferenceBits{1} << (index - shape.taints.begin);
  }
  return needed;
}

/// The nodes that meet every preference go first. They nearly always set a bar that the others
/// cannot reach, whatever their resources.
template <class Tile, class Search>
void fill_shortlist(const MatchedShape& matched, Shortlist& list) {
  Search search(matched, list.extremes.values);
  TileMask nodes;
  const PreferenceBits all = (PreferenceBits{1} << selectable_preferences(matched.shape).size()) - 1;
  for (std::int32_t word = 0; word < matched.tables.word_count; word += kTileWords) {
    meeting<Tile>(matched, word, all).store(nodes.data());
    search.add(word, nodes);
  }
  const PreferenceBits needed = needed_preferences(matched, list.extremes.values, search.finish().cutoff());
  for (std::int32_t word = 0; word < matched.tables.word_count && needed != all; word += kTileWords) {
    Tile rest = meeting<Tile>(matched, word, all);
    rest.invert();
    rest &= meeting<Tile>(matched, word, needed);
    rest.store(nodes.data());
    search.add(word, nodes);
  }
  search.finish().write(list);
}

template <class Target>
void search_shortlist(const MatchedShape& matched, Shortlist& list) {
  if (list.extremes.taint_witness == kNoNode) {
    BestKeys().write(list);
  } else if (Estimator<Target>::serves(matched)) {
    fill_shortlist<typename Target::Tile, BoundedSearch<Target>>(matched, list);
  } else {
    fill_shortlist<typename Target::Tile, ExhaustiveSearch<Target>>(matched, list);
  }
}

}  // namespace berth
