#include "host/solver/match/extreme_tracker.h"

#include <bit>

namespace berth {

void ExtremeTracker::start(Range preferences, std::int64_t among_fitting) {
  preferences_ = preferences;
  ceiling_ = among_fitting;
  witnesses_found_ = 0;
}

void ExtremeTracker::set_ceiling(std::int64_t ceiling) {
  if (std::exchange(ceiling_, ceiling) != ceiling) witnesses_found_ = 0;
}

void ExtremeTracker::include(const MatchedShape& matched, NodeId node) {
  set_ceiling(std::max(ceiling_, matched.raw_score(OneNode(node), preferences_)));
}

std::int64_t ExtremeTracker::current(const MatchedShape& matched, const Key* keys, const TopologyCounts& counts) {
  if (ceiling_ == 0) return 0;
  for (const NodeId witness : std::span(witnesses_).first(std::min(witnesses_found_, witnesses_.size()))) {
    if (keys[witness] != kInfeasible && counts.admits(witness)) return ceiling_;
  }
  return search(matched, keys, counts);
}

std::int64_t ExtremeTracker::search(const MatchedShape& matched, const Key* keys, const TopologyCounts& counts) {
  std::int64_t most_fitting = 0;
  std::int64_t most_feasible = 0;
  // A word from each tile in turn: neighbours tend to be rejected together.
  for (std::int32_t offset = 0; offset < kTileWords; ++offset) {
    for (std::int32_t word = offset; word < matched.tables.word_count; word += kTileWords) {
      if (matched.raw_score_bound(word, preferences_) <= most_feasible) continue;
      for (Word left = matched.eligible()[word]; left != 0; left &= left - 1) {
        const NodeId node = word * kWordBits + std::countr_zero(left);
        if (keys[node] == kInfeasible) continue;
        const std::int64_t raw = matched.raw_score(OneNode(node), preferences_);
        most_fitting = std::max(most_fitting, raw);
        if (raw <= most_feasible || !counts.admits(node)) continue;
        most_feasible = raw;
        if (raw < ceiling_) continue;
        witnesses_[witnesses_found_++ % witnesses_.size()] = node;
        return raw;
      }
    }
  }
  set_ceiling(most_fitting);
  return most_feasible;
}

}  // namespace berth
