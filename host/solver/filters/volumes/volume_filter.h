#pragma once

#include <absl/container/node_hash_map.h>

#include "host/solver/filters/host_filter.h"
#include "host/solver/filters/volumes/volume_offers.h"

namespace berth {

/// VolumeRestrictions, NodeVolumeLimits, VolumeBinding and VolumeZone.
class VolumeFilter final : public HostFilter {
 public:
  static constexpr FilterTraits kTraits{.evictions_only_help = true};
  static bool applies_to(const PodTemplate& pod) { return !pod.spec->volumes.empty(); }

  explicit VolumeFilter(ClusterState& state);

  std::unique_ptr<CycleState> pre_filter(const Pod& pod, const Profile& profile) override;
  void add_pod(const Pod& pod, NodeId node) override;
  void remove_pod(const Pod& pod, NodeId node) override { count(pod, node, -1); }

 private:
  class PodState;

  void count(const Pod& pod, NodeId node, int pods) {
    if (applies_to(*pod.pod_template)) usage_.add({pod, state_.storage()}, node, pods);
  }
  void follow_journal();
  /// A mask of the nodes with fewer than so many places left for the driver.
  std::span<const Word> crowded(Symbol driver, std::int64_t places);
  VolumeOffers& offers_for(std::span<const VolumeClaim* const> delayed);

  ClusterState& state_;
  VolumeUsage usage_;
  absl::flat_hash_set<Symbol> classes_with_sizes_;  ///< Any other scores 0 on every node.
  const PodVolumes* reserved_ = nullptr;  ///< Those of the pod that is about to be added, which saves looking them up.

  // These are rebuilt when the cursor falls behind.
  JournalCursor cursor_;
  std::vector<const CsiNode*> limits_;  ///< By node. Null if it has no CSINode.
  absl::flat_hash_map<std::pair<Symbol, std::int64_t>, std::vector<Word>> crowded_;
  absl::node_hash_map<VolumeOffers::Classes, VolumeOffers> offers_;
};

}  // namespace berth
