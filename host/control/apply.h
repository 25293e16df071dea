// From the objects that were read to a cluster that the scheduler can be asked about.
#pragma once

#include "host/base/problems.h"
#include "host/model/cluster.h"

namespace berth::control {

/// Takes a cluster as it was read, its new pods admitted, and lets the control plane work on it until only the
/// scheduler could go on. The pods that workloads lack are then pending, and each rollout has taken its first step.
void start_controllers(Cluster& cluster, Problems& problems, std::vector<std::string>& warnings);

/// Fills in what the admitted pods show of a policy that the input leaves out.
void infer_admission(Cluster& cluster);

}  // namespace berth::control
