// The way into host/queue.
#pragma once

#include "host/queue/waits.h"
#include "host/queue/workloads.h"

namespace berth::queue {

/// The queues of one cluster state. Give `workloads` the pods. Then call decide(), or else submit() and run a Clock.
class Admissions {
 public:
  struct Options : Workloads::Options {
    std::vector<const Pod*> bystanders;
    /// For the Jobs that name no queue. Without it they are left out.
    std::optional<ClusterQueue> fallback;
    bool may_preempt = true;
  };

  Admissions(const Queues& queues, ClusterState& state, Solver with, Options how)
      : options(std::move(how)),
        solver(std::move(with)),
        tree(queues, options.fallback ? &*options.fallback : nullptr),
        workloads(tree, state, solver.config(), options),
        around_{solver, state, options.bystanders, options.is_live} {
    renew_admitter();
  }

  Admitter& admitter() { return *admitter_; }

  /// Gives the workloads to the admitter, and places the pods that running ones lack.
  void submit();
  /// For every pending pod: first those of running workloads, then those of each workload that starts, and then those
  /// that wait. The first decision of a workload has all of its queue's victims. Nominated workloads go first.
  /// `adopt_promises` is called just before the first is admitted under backfill.
  std::vector<Decision> decide(const std::function<void()>& adopt_promises = [] {});

  const Options options;
  const Solver solver;
  const QuotaTree tree;
  Workloads workloads;
  std::vector<QueuedWorkload*> started;

 private:
  void renew_admitter();
  void give_workloads();
  void complete_running();
  bool start_all_that_have_quota();

  Placer::Surroundings around_;
  std::unique_ptr<Admitter> admitter_;
};

/// A cluster that is read has no clock, so its present is the latest time that any of its objects shows.
std::int64_t latest_time_in(const Cluster& cluster);

}  // namespace berth::queue
