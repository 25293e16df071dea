// The StatefulSet controller.
#pragma once

#include "host/control/pod_store.h"

namespace berth::control {

/// Whether the pod is to keep its template, because its ordinal is below the partition or nothing rolls.
bool is_held_back(const Pod& pod, const Workload& workload);

/// Makes the missing ordinals, and takes the next step of a scale-down or a rolling update.
void sync_stateful_set(const Workload& set, PodStore& store);

/// The pod that comes back in the other's place.
Pod remake_stateful_pod(const Pod& gone, const Workload& set, PodStore& store);

/// A pod to create, and the one whose place it takes, if any.
struct NewPod {
  Pod pod;
  const Pod* forerunner = nullptr;
};

/// Creates these pods, and those that have been waiting, as far as OrderedReady allows. The rest wait.
void create_in_order(std::vector<NewPod> pods, const Workload& set, PodStore& store);

}  // namespace berth::control
