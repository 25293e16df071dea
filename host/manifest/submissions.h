// What Kueue's webhooks and controllers would do to the input, where berth admits in their place.
#pragma once

#include "host/model/cluster.h"

namespace berth {

/// Gives new workloads their namespace's default queue, and lets those that wait suspended in a queue have their pods.
/// Call it before the controllers start.
void submit_workloads(std::vector<Workload>& workloads, std::span<const Pod> pods, Queues& queues);

/// Lifts Kueue's gate, and gives new bare pods their namespace's default queue.
void submit_pods(std::span<Pod> pods, const Queues& queues);

/// Some object that names a queue, or nothing.
std::string find_submitted(const Cluster& cluster);

}  // namespace berth
