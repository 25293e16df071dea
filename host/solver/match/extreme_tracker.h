#pragma once

#include <array>

#include "host/solver/topology/topology_counts.h"

namespace berth {

/// The greatest raw score of one plugin among a row's feasible nodes. It remembers a few nodes that
/// attain it, and searches only when none of them is feasible.
class ExtremeTracker {
 public:
  static constexpr std::int64_t kUnknown = INT64_MAX;

  /// `among_fitting` is the extreme before the rule set's filters, or kUnknown.
  void start(Range preferences, std::int64_t among_fitting);

  /// A node that did not fit does now.
  void include(const MatchedShape& matched, NodeId node);

  std::int64_t current(const MatchedShape& matched, const Key* keys, const TopologyCounts& counts);

 private:
  std::int64_t search(const MatchedShape& matched, const Key* keys, const TopologyCounts& counts);
  void set_ceiling(std::int64_t ceiling);

  Range preferences_;
  std::int64_t ceiling_ = 0;  ///< No node that fits has more.
  /// Several, because hard spreading closes and opens whole zones in turn.
  std::array<NodeId, 8> witnesses_{};
  std::size_t witnesses_found_ = 0;
};

}  // namespace berth
