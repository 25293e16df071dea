// The requests that change a pod, as they go on the wire.
#pragma once

#include "host/kube/loop.h"
#include "host/live/cached_pod.h"
#include "host/model/scheduler_config.h"

namespace berth::live {

/// Binds the pod to the node that it holds. With an extender, the request goes to that.
kube::Request binding_for(const CachedPod& pod, Symbol flavors, const Extender* extender);
/// An extender refuses inside a 200.
kube::Reply with_extenders_error(kube::Reply reply);

/// A patch of the pod's PodScheduled condition and nomination, which fails if the pod has changed.
kube::Request condition_patch(const CachedPod& pod, const ScheduledCondition& condition, absl::Time date);

/// Marks the pod as preempted. Neither this nor the deletion touches a later pod of the same name.
kube::Request disruption_patch(const CachedPod& pod, const std::string& message, bool is_requeued, absl::Time date);
/// Of the Job that owns the pod.
kube::Request job_suspension(const CachedPod& pod);
kube::Request deletion_of(const CachedPod& pod);

}  // namespace berth::live
