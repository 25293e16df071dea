// The fewest moves after which a pending pod, or its gang, fits.
#pragma once

#include "host/plan/moves/move_options.h"
#include "host/plan/moves/move_plan.h"

namespace berth::plan {

struct Room {
  std::string pod;  ///< NAMESPACE/NAME.
  Symbol node;      ///< Empty if no moves were found.
  /// Without moves, it has only what becomes of the pod and its gang as things are.
  MovePlan plan;
  bool search_finished = true;  ///< The effort did not run out.
};

/// The pending pods that fit are placed first, in the cluster itself. Neither they nor `just_placed` are ever moved.
/// `pod` is one of the cluster's.
Room make_room(const Pod& pod, const MoveOptions& options, Cluster& cluster, const Engine& engine,
               absl::flat_hash_set<std::string> just_placed = {});

}  // namespace berth::plan
