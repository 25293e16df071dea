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
  /// The state that speaks for the plugin. Null if none does.
  CycleState* find(Plugin plugin) const;
  /// For a node to which some filter has given Reason::kError.
  FailurePtr error_on(NodeId node) const;
  bool any_scores(const Profile& profile) const;
  void post_filter(absl::FunctionRef<Objections(NodeId)> objections_to, Reservations& chosen);
  void reserve(NodeId node, Reservations& chosen);

 private:
  struct Entry {
    const HostFilterType* type;
    std::unique_ptr<CycleState> state;
  };

  absl::InlinedVector<Entry, 1> entries_;
  absl::InlinedVector<AddedNodeRules, 1> node_rules_;
};

}  // namespace berth
