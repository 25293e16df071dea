#pragma once

#include "host/solver/topology/ranking.h"
#include "host/solver/topology/spread_scores.h"

namespace berth {

/// Adds PodTopologySpread's and InterPodAffinity's scores to a ranking, spread group by spread group, and
/// finds the node with the greatest total. It keeps nothing between pods but its buffers.
class TopologyScorer {
 public:
  /// Applies the rule set's filters. False if they leave no node.
  bool filter(const Ranking& ranking, const TopologyCounts& counts);

  /// The winner's key, topology scores included, among the spread groups that filter() left.
  Key choose(Ranking& ranking, const TopologyCounts& counts, const Profile& profile);
  /// Instead, the key of every one of their nodes.
  std::vector<Key> all_keys(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile);

 private:
  struct Candidate {
    const Ranking::SpreadGroup* spread_group;
    SpreadScore spread;
    std::int64_t broad_preference = 0;
  };

  template <class Visit>
  void for_each_affinity_group(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile,
                               const Visit& visit);
  void add_spread(const Ranking& ranking, const TopologyCounts& counts);
  std::int64_t feasible_domains(const Ranking& ranking, const TopologyTerm& constraint, std::int32_t term) const;
  RawBounds bound_preferences(const TopologyCounts& counts);
  double weight_for(std::int64_t domains);

  std::vector<Candidate> candidates_;
  std::vector<double> weights_;  ///< By number of domains; 0 until it is needed.
};

}  // namespace berth
