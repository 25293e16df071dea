#pragma once

#include "host/encode/pod_requests.h"
#include "host/encode/shapes.h"
#include "host/model/pod_volumes.h"

namespace berth {

/// Appends the shape of a pod spec, against the nodes as they are. `volumes` is null if it has none.
ShapeId write_shape(const PodSpec& spec, const PodRequests& requests, const PodVolumes* volumes,
                    const SchedulerConfig& config, NodeLookup& nodes, ShapePools& pools);

}  // namespace berth
