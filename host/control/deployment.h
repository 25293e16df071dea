// The Deployment controller.
#pragma once

#include "host/control/pod_store.h"

namespace berth::control {

/// How far a rolling update may go beyond the replicas, and fall short of them.
struct RollingLimits {
  std::int64_t surge;
  std::int64_t unavailable;
};
RollingLimits limits_of_deployment(const Workload& deployment);

/// Scales its ReplicaSets as far as it can before another pod becomes ready.
void sync_deployment(const Workload& deployment, PodStore& store);

}  // namespace berth::control
