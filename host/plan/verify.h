#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

/// Has the plain evaluator make a sample of so many of the decisions of one pass over the queue, each against the state
/// that the solver's earlier ones leave. The pods' names seed the sample. Throws std::logic_error if one differs.
void verify_sample(std::span<const Decision> decisions, std::size_t count, const Cluster& cluster,
                   const SchedulerConfig& config);

}  // namespace berth::plan
