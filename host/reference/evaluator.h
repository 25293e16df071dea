// The plain evaluator: every rule on every node, straight from the model. It is slow, and shares
// nothing with the solver but the rules' arithmetic, so the two hold each other to account.
#pragma once

#include "host/model/decision.h"
#include "host/reference/world.h"

namespace berth::reference {

struct Evaluation {
  Decision decision;
  std::optional<ScoreTable> scores;  ///< If two or more nodes were feasible.
};

/// Decides for one pod and, if it fits, adds it to the world.
Evaluation schedule(World& world, const Pod& pod, const SchedulerConfig& config);

}  // namespace berth::reference
