#pragma once

#include "host/control/workload_index.h"

namespace berth::control {

/// Marks the pods that were made from another template than their workload has now, and the workloads that must
/// therefore roll. Call it after adopt().
void find_outdated_pods(Cluster& cluster, const WorkloadIndex& index);

/// A guess, for when the input does not have the template that the pod was made from. Admission may have added to it.
bool could_be_made_from(const Pod& pod, const Workload& workload);

}  // namespace berth::control
