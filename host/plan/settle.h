#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

/// Makes the decisions facts: their pods run, their victims are gone, and their claims are taken. They must point
/// into the cluster, and `state`, on which they were made, is of no use afterwards.
void settle(std::span<const Decision> decisions, const ClusterState& state, Cluster& cluster);

}  // namespace berth::plan
