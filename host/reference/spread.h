#pragma once

#include <map>

#include "host/model/decision.h"
#include "host/reference/snapshot.h"

namespace berth::reference {

/// PodTopologySpread, for one attempt.
class Spread {
 public:
  struct Counted {
    SpreadConstraint constraint;
    std::map<Symbol, std::int64_t> by_value;
    std::int64_t least = INT64_MAX;

    void find_least();
  };

  Spread(const Snapshot& snapshot, const PodTemplate& pod, const Profile& profile);

  /// For the filter: another pod comes to the node or, with -1, leaves it.
  void shift(const NodeInfo& node_info, const Pod& other, int pods);

  std::optional<Reason> filter(const NodeInfo& node_info) const;
  /// Null if the node passes.
  const Counted* first_broken(const NodeInfo& node_info) const;
  /// With the pod in the domain.
  std::int64_t skew_on(Symbol domain, const Counted& counted) const;
  /// Nothing if the plugin is skipped.
  std::optional<Scores> score(const NodeInfos& feasible) const;

 private:
  static bool has_all_keys(const NodeInfo& node_info, const std::vector<Counted>& group);
  bool is_counted(const Pod& other, const SpreadConstraint& constraint) const;
  bool includes(const NodeInfo& node_info, const SpreadConstraint& constraint) const;
  std::int64_t count_on(const NodeInfo& node_info, const SpreadConstraint& constraint) const;
  void count(const Snapshot& snapshot, std::vector<Counted>& group, bool needs_all_keys) const;

  const PodTemplate& pod_;
  bool strict_;
  std::vector<Counted> hard_;
  std::vector<Counted> soft_;
};

}  // namespace berth::reference
