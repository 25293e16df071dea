#pragma once

#include "host/solver/filters/routes.h"

namespace berth {

/// The states of the host filters that apply to one pod.
class CycleStates {
 public:
  /// Null if none applies.
  static std::unique_ptr<CycleStates> of(const Pod& pod, const Profile& profile, ClusterState& state);

  std::string refusal(Plugin plugin) const;
  std::span<AddedNodeRules> node_rules() { return {node_rules_.data(), node_rules_.size()}; }
  /// Each pod's states are its own, and so are never in the cache.
  void prefetch() const;
  /// For a plugin whose route is a host filter.
  Objections filter(Plugin plugin, NodeId node, std::span<const MovedPod> moved) const;
  void reject_nodes(const Profile& profile, NodeRejections& rejections);
  /// Null if nothing was chosen.
  std::shared_ptr<const Reservations> reserve(NodeId node);

 private:
  struct Entry {
    const HostFilterType* type;
    std::unique_ptr<CycleState> state;
  };

  CycleState* find(Plugin plugin) const;

  absl::InlinedVector<Entry, 1> entries_;
  absl::InlinedVector<AddedNodeRules, 1> node_rules_;
};

}  // namespace berth
