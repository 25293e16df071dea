#pragma once

#include "host/live/evictor.h"

namespace berth::live {

/// A gang is left half bound if a bind is lost, to a crash for one, and its room is taken meanwhile. This deletes the
/// bound members after a timeout, so that the gang starts again.
class StuckGangs {
 public:
  /// A timeout of 0 releases none.
  StuckGangs(Cache& cache, Evictor& evictor, Reporter& reporter, Duration timeout)
      : cache_(cache), evictor_(evictor), reporter_(reporter), timeout_(timeout) {}

  /// `waiting` is a pod, or the pending members of a gang, that found no node. True if the gang is being released.
  bool release_if_stuck(std::span<Pending* const> waiting, const Failure& failure, Time now);

 private:
  /// Sets the members' deadline, or clears it if the gang is not stuck or the deadline has come.
  bool has_timed_out(std::span<Pending* const> waiting, bool is_stuck, Time now) const;
  std::optional<std::vector<Evictor::Victim>> bound_members(std::span<Pending* const> waiting,
                                                            const std::string& why) const;

  Cache& cache_;
  Evictor& evictor_;
  Reporter& reporter_;
  Duration timeout_;
};

}  // namespace berth::live
