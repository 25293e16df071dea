#pragma once

#include "host/solver/filters/devices/device_findings.h"
#include "host/solver/filters/host_filter.h"

namespace berth {

/// DynamicResources. The claims themselves are in the state's ledger, since they outlast their pods.
class DeviceFilter final : public HostFilter {
 public:
  /// A victim's devices come free only after the preemptor has its own.
  static constexpr FilterTraits kTraits{.evictions_only_help = true, .is_node_local = true};
  static bool applies_to(const PodTemplate& pod) { return !pod.spec->claims.empty(); }

  explicit DeviceFilter(ClusterState& state) : state_(state), findings_(state) {}

  std::unique_ptr<CycleState> pre_filter(const Pod& pod, const Profile& profile) override;

 private:
  class PodState;

  ClusterState& state_;
  DeviceFindings findings_;

  // Of the attempt under way.
  std::optional<PodClaims> claims_;
  const DeviceFindings::ForClaims* found_ = nullptr;
};

}  // namespace berth
