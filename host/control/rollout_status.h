#pragma once

#include "host/control/pod_store.h"

namespace berth::control {

/// Where a workload that the user has changed or scaled has come to rest.
struct RolloutStatus {
  std::size_t workload;  ///< Its place in Cluster::workloads.
  std::string name;      ///< NAMESPACE/NAME.
  Symbol kind;
  std::int64_t desired = 0;
  std::int64_t updated = 0;  ///< Pods of the new template, running or pending.
  std::int64_t pending = 0;
  std::int64_t running = 0;
  std::string reason;  ///< Why it is stuck. Empty if it completes.
  std::string remedy;

  bool completes() const { return reason.empty(); }
};

/// For each such Deployment, StatefulSet and DaemonSet.
std::vector<RolloutStatus> rollout_statuses(const PodStore& store);

}  // namespace berth::control
