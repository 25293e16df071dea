#pragma once

#include "host/solver/filters/volumes/volume_offers.h"
#include "host/solver/match/row.h"

namespace berth {

/// The volume filters that depend on other pods, as masks. Those that do not are part of a pod's shape.
class VolumeFilters {
 public:
  /// The nodes that one plugin rejects for one reason.
  struct RejectedNodes {
    Plugin plugin;
    Reason reason;
    std::vector<Word> nodes;
  };

  explicit VolumeFilters(const ReserveContext& context) : context_(context) {}

  /// It lasts until the next call.
  std::span<const RejectedNodes> rejected(const PodVolumes& volumes, const Profile& profile);
  /// For a node that passed the filters. It lasts until the next call.
  std::span<const VolumeClaimBinding> choose_bindings(const PodVolumes& volumes, NodeId node);

  /// After bars(). Null if the node has no CSINode.
  const CsiNode* limits_of(NodeId node) const { return limits_[node]; }
  /// Of pods on nodes that are present.
  std::int32_t uses_of_exclusive_claims(const PodVolumes& volumes) const;

 private:
  /// The nodes with fewer than some number of places left for a driver.
  struct Crowded {
    std::vector<Word> nodes;
    std::size_t journal_read = 0;
  };

  /// With no node in it yet.
  std::vector<Word>& add_bar(Plugin plugin, Reason reason);
  void find_limits();
  void bar_conflicts(const PodVolumes& volumes);
  void bar_crowded_nodes(const PodVolumes& volumes);
  void bar_unbindable(const PodVolumes& volumes);
  const std::vector<Word>& crowded(Symbol driver, std::int64_t places);
  VolumeOffers& offers_for(std::span<const VolumeClaim* const> delayed);

  const ReserveContext& context_;
  std::vector<const CsiNode*> limits_;
  std::vector<RejectedNodes> bars_;
  std::size_t bar_count_ = 0;
  std::vector<VolumeClaimBinding> chosen_;
  absl::flat_hash_map<std::pair<Symbol, std::int64_t>, Crowded> crowded_;
  absl::node_hash_map<VolumeOffers::Classes, VolumeOffers> offers_;
};

}  // namespace berth
