// The way into host/queue.
#pragma once

#include "host/queue/waits.h"
#include "host/queue/workloads.h"

namespace berth::queue {

/// The queues of one cluster state. Give `workloads` the pods, and then call decide(), or submit them and run a Clock.
struct Admissions {
  struct Options : Workloads::Options {
    std::vector<const Pod*> bystanders;
    /// For the Jobs that name no queue. Without it they are left out.
    std::optional<ClusterQueue> fallback;
  };

  Admissions(const Queues& queues, ClusterState& state, Solver with, Options how)
      : options(std::move(how)),
        solver(std::move(with)),
        tree(queues, options.fallback ? &*options.fallback : nullptr),
        workloads(tree, state, solver.config(), options),
        admitter(tree, {solver, state, options.bystanders, options.is_live}, options.now) {}

  /// For every pending pod: first those of running workloads, then those of each workload that starts, and then those
  /// that wait. The first decision of a workload has all of its queue's victims. Nominated workloads go first.
  std::vector<Decision> decide();

  Options options;
  Solver solver;
  QuotaTree tree;
  Workloads workloads;
  Admitter admitter;
  std::vector<QueuedWorkload*> started;
};

/// A cluster that is read has no clock, so its present is the latest time that any of its objects shows.
std::int64_t latest_time_in(const Cluster& cluster);

}  // namespace berth::queue
