#pragma once

#include "host/rules/gang_victims.h"
#include "host/solver/filters/node_trial.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// One thread's way to the whole of what one pod would evict from a node, gangs included.
class NodeEviction {
 public:
  explicit NodeEviction(const Attempt& attempt);

  GangVictims& gangs() { return gangs_; }
  /// As GangVictims::choose().
  std::optional<Eviction> choose(NodeId node, const PotentialVictims& victims, NodeTrial& trial);

 private:
  const Attempt& attempt_;
  GangVictims gangs_;
};

}  // namespace berth
