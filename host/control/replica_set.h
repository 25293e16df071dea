// The ReplicaSet controller, which also serves Deployments, plain Jobs and operators.
#pragma once

#include "host/control/pod_store.h"

namespace berth::control {

/// Those that count as replicas: all but the terminating ones.
std::vector<const Pod*> active_pods_of(const Workload& top, const PodStore& store);

/// Makes pods from the revision's template, and names them after the top workload.
void add_replicas(const Workload& top, const Workload& revision, std::int64_t count, PodStore& store);

/// Deletes so many of `pods`, in the controller's order, and takes them off the list. `related` is all of the
/// workload's pods.
void shed_replicas(std::vector<const Pod*>& pods, std::int64_t count, std::span<const Pod* const> related,
                   PodStore& store);

/// For any workload whose pods are all alike. It deletes pods only if the user has scaled or changed it.
void scale_replicas(const Workload& top, const Workload& revision, PodStore& store);

}  // namespace berth::control
