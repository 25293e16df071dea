#pragma once

#include "host/control/rollout_status.h"

namespace berth::plan {

/// Where the pods are once neither the scheduler nor a controller has more to do. It points into the cluster.
struct PlayResult {
  /// In the order in which they were first tried, each with its last decision.
  std::vector<Decision> placements;
  /// Likewise, for the pods that are made in place of victims.
  std::vector<Decision> replacements;
  std::vector<control::RolloutStatus> workloads;
  /// Running pods that a drain or a controller has deleted.
  std::vector<const Pod*> deleted;
  /// The placements are what one pass over the queue gives.
  bool is_one_pass = true;
  std::shared_ptr<const void> made_pods;  ///< Keeps them alive.

  /// The placements, and then the replacements.
  template <class Visit>
  void for_each_decision(const Visit& visit) const {
    std::ranges::for_each(placements, std::ref(visit));
    std::ranges::for_each(replacements, std::ref(visit));
  }
  /// The victims and the deleted pods.
  absl::flat_hash_set<const Pod*> gone_pods() const;
  std::int64_t count_victims() const;
  /// The pods that get no node, and the rollouts that stick.
  std::int64_t count_setbacks(bool only_new = false) const;
  bool all_fits() const { return count_setbacks() == 0; }
};

/// Whether a replacement's failure counts. A pod of negative priority is there to make way.
inline bool is_stranded(const Decision& replacement) {
  return replacement.failure && replacement.pod->pod_template->priority >= 0;
}

}  // namespace berth::plan
