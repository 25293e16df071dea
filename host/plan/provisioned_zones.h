// A volume that is provisioned at once is in a zone of its provisioner's choosing, which berth cannot know.
#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

using ZoneDependents = absl::flat_hash_map<const Pod*, FailurePtr>;

/// The pods that fit if those volumes may be anywhere, but not if they are all in some one zone.
/// The state is left as it was.
ZoneDependents find_zone_dependents(std::span<const Pod* const> pods, std::span<const Pod* const> bystanders,
                                    const Cluster& cluster, ClusterState& state, const Engine& engine);

/// As Engine::place(), but those pods fail untried.
std::vector<Decision> place_despite(const ZoneDependents& dependents, std::span<const Pod* const> pods,
                                    std::span<const Pod* const> bystanders, ClusterState& state, const Engine& engine);

}  // namespace berth::plan
