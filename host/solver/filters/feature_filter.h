#pragma once

#include "host/solver/filters/host_filter.h"

namespace berth {

/// NodeDeclaredFeatures. Few pods need a feature, so each node is simply asked.
class FeatureFilter final : public HostFilter {
 public:
  static constexpr FilterTraits kTraits{.evictions_only_help = true, .is_node_local = true};
  static bool applies_to(const PodTemplate& pod) { return pod.spec->needed_features != 0; }

  explicit FeatureFilter(const ClusterState& state) : nodes_(state.nodes()) {}

  std::unique_ptr<CycleState> pre_filter(const Pod& pod, const Profile& /*profile*/) override {
    return std::make_unique<PodState>(pod.spec(), nodes_);
  }

 private:
  struct PodState final : CycleState {
    PodState(const PodSpec& of, const NodeTable& among) : spec(of), nodes(among) {}
    Objections filter(Plugin /*plugin*/, NodeId node, std::span<const MovedPod> /*moved*/) const override {
      return unless(spec.finds_its_features(*nodes.last_node(node)), Reason::kMissingFeatures);
    }

    const PodSpec& spec;
    const NodeTable& nodes;
  };

  const NodeTable& nodes_;
};

}  // namespace berth
