#pragma once

#include "host/encode/pod_requests.h"
#include "host/encode/shapes.h"

namespace berth {

/// Appends the shape of a pod spec, against the nodes as they are.
ShapeId write_shape(const PodSpec& spec, const PodRequests& requests, const SchedulerConfig& config, NodeLookup& nodes,
                    ShapePools& pools);

}  // namespace berth
