// Which quota keeps a pod waiting, who holds it, and when the pod would start.
#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

struct QuotaShortage {
  struct Holder {
    std::string workload;
    Symbol cluster_queue;
    Quantity amount;
    std::int32_t priority;
    std::optional<std::int64_t> seconds_left;
  };

  Symbol flavor;
  Symbol resource;
  Quantity wanted;
  Quantity available;
  Quantity nominal;
  std::vector<Holder> holders;
};

struct QueueWait {
  Symbol cluster_queue;
  std::string workload;
  std::int64_t workloads_ahead = 0;
  std::vector<QuotaShortage> shortages;
  Symbol flavors;  ///< The first for which it has the quota, as Pod::flavors has them.
  /// If every workload runs to its time limit and no other comes. Nothing if the limits give no time.
  std::optional<std::int64_t> starts_in_seconds;
};

/// For a pending pod, in a cluster where the queues have admitted all that they can. Nothing if it is in no
/// ClusterQueue.
std::optional<QueueWait> explain_wait(const Pod& pod, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
