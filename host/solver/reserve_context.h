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

  const Journal<NodeId>& journal() const { return state.journal(); }
};

}  // namespace berth
