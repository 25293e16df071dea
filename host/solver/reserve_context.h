#pragma once

#include "host/solver/encoded_queue.h"
#include "host/solver/options.h"
#include "kernels/backend.h"

namespace berth {

/// What reserve reads while it places one queue.
struct ReserveContext {
  const ClusterState& state;
  const EncodedQueue& queue;
  const SchedulerConfig& config;
  const HostKernels& host;
  const SolverOptions& options;
  /// The nodes whose pods have changed, in order.
  const std::vector<NodeId>& journal;
};

}  // namespace berth
