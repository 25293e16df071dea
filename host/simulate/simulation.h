// When each job starts, by the queues and the solver that place pods everywhere else.
#pragma once

#include "host/simulate/trace.h"
#include "host/solver/solver.h"

namespace berth::simulate {

/// Times are in milliseconds, on the trace's own clock.
struct JobOutcome {
  std::int64_t started = kNever;  ///< The last time, if it was evicted.
  std::int64_t ended = kNever;
  std::int32_t evictions = 0;
  FailurePtr failure;  ///< Why it never starts.
};

/// A stretch in which a workload held nodes.
struct Run {
  Symbol queue;
  Size size;
  std::int64_t begin;
  std::int64_t end;
};

struct Simulation {
  std::vector<TraceJob> jobs;  ///< The trace's, and then those that wait in the cluster.
  std::vector<JobOutcome> outcomes;
  std::vector<Run> other_runs;  ///< Those that were evicted, and those that had begun before.
  Size capacity;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

struct SimulationOptions {
  bool is_strict = false;  ///< For the jobs in no ClusterQueue.
  Symbol name_space;       ///< In which a job's LocalQueue is looked for first.
  std::function<void(double)> on_progress;
};

/// Whether a pending pod of the cluster takes its turn among the jobs. Place the others first.
bool is_simulated(const Pod& pod, const Cluster& cluster);

Simulation simulate(std::vector<TraceJob> jobs, const Cluster& cluster, const Solver& solver,
                    const SimulationOptions& options);

}  // namespace berth::simulate
