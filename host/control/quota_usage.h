// What objects count for in a ResourceQuota.
#pragma once

#include "host/model/cluster.h"

namespace berth::control {

/// What the pod counts for in the quota, by the quota's own names. Empty if its scopes leave the pod out.
ResourceList quota_usage(const Pod& pod, const ResourceQuota& quota);
// By every name that a quota could have.
ResourceList quota_usage(const VolumeClaim& claim);
ResourceList quota_usage(const Workload& workload);

/// A request or a limit that the quota counts, and that some container does not state. Empty if there is none.
Symbol first_unstated(const PodSpec& spec, const ResourceQuota& quota);

}  // namespace berth::control
