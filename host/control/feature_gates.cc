#include "host/control/feature_gates.h"

namespace berth::control {

std::shared_ptr<const PodSpec> without_later_features(const std::shared_ptr<const PodSpec>& spec, Rules rules) {
  if (!spec) return spec;
  PodSpec kept = *spec;
  if (!rules.has(Since::kDeviceClaims)) kept.claims.clear();
  if (!rules.has(Since::kPodLevelResources)) kept.pod_requests = kept.pod_limits = {};
  if (!rules.has(Since::kInPlaceResize)) {
    kept.resize_infeasible = false;
    for (auto* containers : {&kept.containers, &kept.init_containers}) {
      for (Container& each : *containers) each.held.reset();
    }
  }
  return kept == *spec ? spec : std::make_shared<const PodSpec>(std::move(kept));
}

}  // namespace berth::control
