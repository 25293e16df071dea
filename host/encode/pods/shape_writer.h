#pragma once

#include "host/encode/pods/pod_requests.h"
#include "host/encode/pods/shapes.h"

namespace berth {

/// Rules about a node alone that a host filter adds to a pod's shape, so that the backend applies them.
struct AddedNodeRules {
  Plugin plugin;
  Reason reason;
  std::vector<NodeRule> all_of;
  Range code;  ///< Set by write_shape(), and counted from the start of the stage kAdded.
};

/// Appends the shape of a pod spec, against the nodes as they are.
ShapeId write_shape(const PodSpec& spec, const PodRequests& requests, std::span<AddedNodeRules> added,
                    const SchedulerConfig& config, NodeLookup& nodes, ShapePools& pools);

}  // namespace berth
