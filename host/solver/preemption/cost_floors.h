#pragma once

#include <absl/container/inlined_vector.h>

#include <span>
#include <vector>

#include "host/rules/victims.h"
#include "host/solver/attempt.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// The least that making room could cost on each node, if only resources are lacking. A node whose floor is above the
/// best cost so far need not be tried.
///
/// Pods of about one size form a *size class*, and share floors. These are repaired as nodes change.
class CostFloors {
 public:
  CostFloors(const ReserveContext& context, std::span<PotentialVictims> potential_victims);

  /// The node's room or its non-violating victims have changed.
  void note_change(NodeId node) { changes_.push_back(node); }
  /// By node. Empty until the pod's size class has come up often enough to repay them.
  std::span<const EvictionCost> for_pod(const Attempt& attempt);

  /// What a class's pods ask of one column.
  struct Bracket {
    Column column;
    std::int64_t least;
    std::int64_t most;
  };

 private:
  struct SizeClass {
    absl::InlinedVector<Bracket, 4> brackets;
    std::int32_t priority = 0;
    std::int32_t uses = 0;  ///< By pods of that priority.
    std::size_t changes_read = 0;
    std::vector<EvictionCost> floors;
  };

  bool classify(std::int64_t steps, std::size_t most_classes);
  void repair(SizeClass& size_class, NodeId node) const;

  const ReserveContext& context_;
  std::span<PotentialVictims> potential_victims_;
  std::vector<SizeClass> classes_;
  std::vector<std::int32_t> class_of_shape_;
  std::vector<NodeId> changes_;
};

}  // namespace berth
