#pragma once

#include "host/solver/ranking.h"
#include "host/solver/spread_scores.h"

namespace berth {

/// Adds PodTopologySpread's and InterPodAffinity's scores to a ranking, stratum by stratum, and
/// finds the node with the greatest total. It keeps nothing between pods but its buffers.
class Chooser {
 public:
  /// Applies the plan's filters. False if they leave no node.
  bool filter(const Ranking& ranking, const TopologyCounts& counts);

  /// The winner's key, topology scores included, among the strata that filter() left.
  Key choose(Ranking& ranking, const TopologyCounts& counts, const Profile& profile);
  /// Instead, the key of every one of their nodes.
  std::vector<Key> all_keys(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile);

 private:
  struct Candidate {
    const Ranking::Stratum* stratum;
    SpreadScore spread;
    std::int64_t broad_preference = 0;
  };

  template <class Visit>
  void for_each_band(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile, const Visit& visit);
  void add_spread(const Ranking& ranking, const TopologyCounts& counts);
  std::int64_t feasible_domains(const Ranking& ranking, const Channel& constraint, std::int32_t channel) const;
  RawBounds bound_preferences(const TopologyCounts& counts);
  double weight_for(std::int64_t domains);

  std::vector<Candidate> candidates_;
  std::vector<double> weights_;  ///< By number of domains; 0 until it is needed.
};

}  // namespace berth
