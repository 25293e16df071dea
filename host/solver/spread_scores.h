// PodTopologySpread's score, for groups of feasible nodes that it cannot tell apart.
#pragma once

#include <span>

#include "host/solver/topology_counts.h"

namespace berth {

struct SpreadScore {
  bool is_scored = true;  ///< False if the nodes lack a key, and spreading ignores them.
  double parts = 0;
  std::int64_t score = 0;
};

/// Fills in each group's `spread`. `reading_of(group, channel)` gives a count or kUnlabelled. `weight_of(channel)`
/// gives spread_weight() for the domains of the groups that are scored.
template <class Group, class ReadingOf, class WeightOf>
void score_spread(const Plan& plan, Range soft, std::span<Group> groups, const ReadingOf& reading_of,
                  const WeightOf& weight_of) {
  for (std::int32_t channel = soft.begin; channel < soft.end && !plan.lenient; ++channel) {
    for (Group& group : groups) group.spread.is_scored &= reading_of(group, channel) != kUnlabelled;
  }
  for (std::int32_t channel = soft.begin; channel < soft.end; ++channel) {
    const double weight = weight_of(channel);
    for (Group& group : groups) {
      const Reading reading = reading_of(group, channel);
      if (reading != kUnlabelled) group.spread.parts += spread_part(reading, weight, plan.channels[channel].max_skew);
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
