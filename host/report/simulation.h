#pragma once

#include "host/report/answer.h"
#include "host/simulate/simulation.h"

namespace berth {

/// `others` is the play of the pending pods that are no jobs.
Answer answer_simulation(const simulate::Simulation& simulation, const plan::PlayResult& others);

}  // namespace berth
