// The requests that change a ResourceClaim. Each names the claim's version, and fails if that has passed.
#pragma once

#include "host/kube/loop.h"
#include "host/live/cached_pod.h"

namespace berth::live {

/// A claim as the watch shows it.
struct WatchedClaim {
  const ResourceClaim& claim;
  const std::string& version;
};

/// The finalizer must be there before an allocation is. It takes a read and an update in protobuf: a patch spells a
/// claim's opaque parameters anew, and the API server refuses that as a change to the spec.
kube::Request read_for_finalizer(const ClaimKey& key);
kube::Request add_finalizer(const kube::Reply& read, const ClaimKey& key, const std::string& version);
/// Reserves the claim for the pod and, unless it is null, writes the allocation too.
kube::Request reservation_patch(WatchedClaim watched, const CachedPod& pod, const Allocation* allocation,
                                const Devices& devices);
kube::Request unreservation_patch(WatchedClaim watched, const std::string& pod_uid);
kube::Request deallocation_patch(WatchedClaim watched);

}  // namespace berth::live
