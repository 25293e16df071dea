#pragma once

#include "host/encode/pods/pod_requests.h"
#include "host/encode/pods/shapes.h"
#include "host/rules/pod_volumes.h"

namespace berth {

/// Appends the shape of a pod spec, against the nodes as they are. `volumes` is null if it has none.
ShapeId write_shape(const PodSpec& spec, const PodRequests& requests, const PodVolumes* volumes,
                    const SchedulerConfig& config, NodeLookup& nodes, ShapePools& pools);

}  // namespace berth
