#pragma once

#include "host/plan/play.h"

namespace berth::plan {

/// Gives the first few stuck workloads the smallest change after which, played on from where they stuck, they
/// complete and strand no victim. A workload for which none is found keeps an empty remedy.
void add_rollout_remedies(std::span<control::RolloutStatus> workloads, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
