#pragma once

#include <tbb/task_arena.h>

#include <span>

#include "host/live/cache.h"
#include "host/solver/solver.h"

namespace berth::live {

struct Choice {
  CachedPod* pod;
  Symbol node;
  FailurePtr failure;  ///< Beside a node, why the pod must wait for its victims.
  std::vector<CachedPod*> victims;
  Reservations reserved;

  static Choice of(CachedPod& pod, const Decision& decision, Cache& cache);
};

/// Asks the solver what it would do, and leaves the cache as it was.
class Decider {
 public:
  Decider(const SchedulerConfig& config, Backend& backend, const HostKernels& host)
      : config_(config), backend_(backend), host_(host) {}

  /// In the solver's order. Each choice assumes that those before it were carried out. Throws InputError if some pod
  /// takes the state past a limit.
  std::vector<Choice> decide(std::span<CachedPod* const> pods, Cache& cache, SolverOptions options = {});

  Solver solver() const { return {config_, backend_, host_}; }
  /// Other threads would spend longer waking, and spinning afterwards, than a small piece of work takes.
  template <class Work>
  auto on_one_thread(const Work& work) {
    return one_thread_.execute(work);
  }

 private:
  void log_details(std::span<const Choice> choices, const Cache& cache) const;

  const SchedulerConfig& config_;
  Backend& backend_;
  const HostKernels& host_;
  tbb::task_arena one_thread_{1};
};

}  // namespace berth::live
