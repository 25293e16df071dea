// Which nodes can go, in what order, and what keeps each of the others.
#pragma once

#include "host/plan/moves/move_options.h"
#include "host/plan/moves/move_plan.h"

namespace berth::plan {

/// How a plan stands up to the order in which replacements come, and to kube-scheduler's random tie-breaks.
enum class Robustness : std::uint8_t {
  kRobust,     ///< It held in every sample.
  kPodByPod,   ///< It did not, so it evicts pods one at a time, and may settle ties with cordons.
  kUnchecked,  ///< The effort did not reach to a sample.
  kFragile,    ///< It failed in a sample, and berth could not mend that.
};

struct Consolidation {
  struct Kept {
    Symbol node;
    std::string reason;
    bool is_not_modelled = false;
  };

  MovePlan plan;
  std::vector<Kept> kept;  ///< By name.
  Robustness robustness = Robustness::kRobust;
  std::int64_t pending_left_out = 0;  ///< Pods that find no free room even if every node stays.

  std::span<const Symbol> removable() const { return plan.drain.nodes; }
};

/// Throws InputError.
Consolidation consolidate(const MoveOptions& options, const Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
