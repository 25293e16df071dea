#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/model/cluster.h"

namespace berth::control {

/// The node that a pod runs on, or that a DaemonSet has made it for. Empty for any other.
Symbol home_of(const Pod& pod);

/// Finds a cluster's workloads and their pods. It points into the cluster, which must not change meanwhile.
class WorkloadIndex {
 public:
  explicit WorkloadIndex(const Cluster& cluster);

  /// Null if the input leaves it out.
  const Workload* find(Symbol name_space, const Owner& id) const;
  const Workload* owner_of(const Pod& pod) const { return find(pod.pod_template->name_space, pod.pod_template->owner); }
  /// The Deployment of a ReplicaSet that has one, and otherwise the workload itself.
  const Workload& top_of(const Workload& workload) const;
  const Workload* top_of(const Pod& pod) const;

  // These take a workload that is its own top, and leave out finished pods.
  std::span<const Pod* const> pods_of(const Workload& top) const { return pods_[&top - workloads_.data()].all; }
  std::span<const Pod* const> unready_pods_of(const Workload& top) const {
    return pods_[&top - workloads_.data()].unready;
  }

 private:
  struct Pods {
    std::vector<const Pod*> all;
    std::vector<const Pod*> unready;
  };

  std::span<const Workload> workloads_;
  absl::flat_hash_map<std::pair<Symbol, Owner>, const Workload*> by_name_;
  std::vector<Pods> pods_;
};

}  // namespace berth::control
