#pragma once

#include "host/plan/engine.h"
#include "host/plan/explain/explain.h"

namespace berth::plan {

/// Up to three single changes, the smallest first, after each of which the solver has placed the pod without
/// evicting. `with` is the pod and the rest of its gang, in queue order, and `ahead` the pods that have just had their
/// turn.
std::vector<Remedy> find_remedies(const Pod& pod, std::span<const Pod* const> with, std::span<const Pod* const> ahead,
                                  std::span<const NodeVerdict> nodes, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
