// Which queues the replay kernel can take. The ordinary solver takes the others.
#pragma once

#include "host/solver/encoded_queue.h"
#include "kernels/replay/job.h"

namespace berth::replay {

/// Its text completes "handed back, because ...".
struct NotCovered : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws NotCovered.
void check_coverage(const Cluster& cluster, std::span<const Pod* const> pods, const EncodedQueue& queue);

/// Each variant has its own copy of every column. Throws NotCovered, before anything has been encoded.
void check_resources(const Cluster& cluster);

/// What the kernel makes of the term. Throws NotCovered.
Term::Role role_of(const TopologyTerm& term);

/// Like NotCovered's text.
std::string_view describe(End end);

}  // namespace berth::replay
