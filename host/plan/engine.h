#pragma once

#include "host/solver/solver.h"

namespace berth::plan {

/// The solver, ready to be asked any number of questions.
struct Engine {
  const SchedulerConfig& config;
  Backend& backend;
  const HostKernels& host;
  SolverOptions options;
  StageSeconds* seconds = nullptr;  ///< Added to, if it is set.

  Solver solver() const { return {config, backend, host, options}; }

  std::vector<Decision> place(std::span<const Pod* const> pods, ClusterState& state,
                              std::span<const Pod* const> bystanders = {}) const {
    Solver solver = this->solver();
    std::vector<Decision> decisions = solver.place(pods, state, bystanders);
    if (seconds != nullptr)
      *seconds = {seconds->match + solver.seconds().match, seconds->reserve + solver.seconds().reserve};
    return decisions;
  }

  /// Whether several threads may ask at once.
  bool serves_many_threads() const {
    return backend.runs_on_host() && !config.extender_calls && !config.has_custom_plugins();
  }
};

/// Calls `work` on up to so many threads. What each asks of a solver then stays on its own thread.
void run_on_threads(std::size_t most, const std::function<void()>& work);

}  // namespace berth::plan
