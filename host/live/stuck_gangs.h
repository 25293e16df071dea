#pragma once

#include "host/live/evictor.h"

namespace berth::live {

/// A gang is left half bound if a bind is lost, to a crash for one, and its room is taken meanwhile. This deletes the
/// bound members after a timeout, so that the gang starts again. Where that could fail their Job, it only reports it.
class StuckGangs {
 public:
  struct Surroundings {
    kube::Loop& loop;
    Cache& cache;
    Evictor& evictor;
    Reporter& reporter;
  };

  /// A timeout of 0 releases none.
  StuckGangs(const Surroundings& around, Duration timeout) : around_(around), timeout_(timeout) {}

  /// `waiting` is a pod, or the pending members of a gang, that found no node. True if the gang is being released.
  bool release_if_stuck(std::span<Pending* const> waiting, const Failure& failure);
  /// Those that have timed out and were left as they are.
  std::size_t count();

 private:
  struct JobPolicy {
    bool ignores_disruptions = false;
    kube::CancelHandle request;
  };
  struct Stuck {
    std::vector<std::weak_ptr<Pending>> waiting;
    absl::node_hash_map<std::string, JobPolicy> jobs;
    bool is_reported = false;
  };

  /// Sets the members' deadline, or clears it if the gang is not stuck or the deadline has come.
  bool has_timed_out(std::span<Pending* const> waiting, bool is_stuck) const;
  /// Whether its controller makes it again at no cost. The first call for a Job only asks for that Job.
  bool is_harmless_to_delete(const Pod& pod, Stuck& stuck) const;

  Surroundings around_;
  Duration timeout_;
  absl::node_hash_map<std::pair<Symbol, std::string>, Stuck> stuck_;
};

}  // namespace berth::live
