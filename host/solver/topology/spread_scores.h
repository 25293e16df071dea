// PodTopologySpread's score, for groups of feasible nodes that it cannot tell apart.
#pragma once

#include <span>

#include "host/solver/topology/topology_counts.h"

namespace berth {

struct SpreadScore {
  bool is_scored = true;  ///< False if the nodes lack a key, and spreading ignores them.
  double parts = 0;
  std::int64_t score = 0;
};

/// Fills in each group's `spread`. `reading_of(group, term)` gives a count or kUnlabelled. `weight_of(term)`
/// gives spread_weight() for the domains of the groups that are scored.
template <class Group, class ReadingOf, class WeightOf>
void score_spread(const TopologyRules& rules, Range soft, std::span<Group> groups, const ReadingOf& reading_of,
                  const WeightOf& weight_of) {
  for (std::int32_t term = soft.begin; term < soft.end && !rules.lenient; ++term) {
    for (Group& group : groups) group.spread.is_scored &= reading_of(group, term) != kUnlabelled;
  }
  for (std::int32_t term = soft.begin; term < soft.end; ++term) {
    const double weight = weight_of(term);
    for (Group& group : groups) {
      const Reading reading = reading_of(group, term);
      if (reading != kUnlabelled) group.spread.parts += spread_part(reading, weight, rules.terms[term].max_skew);
    }
  }
  RawBounds bounds;
  for (const Group& group : groups) {
    if (group.spread.is_scored) bounds.include(spread_raw_score(group.spread.parts));
  }
  for (Group& group : groups) {
    if (group.spread.is_scored) group.spread.score = spread_score(spread_raw_score(group.spread.parts), bounds);
  }
}

}  // namespace berth
