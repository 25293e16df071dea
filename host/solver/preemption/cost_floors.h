#pragma once

#include "host/solver/attempt.h"
#include "host/solver/preemption/victim_index.h"

namespace berth {

/// The least that making room could cost on each node, if only resources are lacking. A node whose floor is above the
/// best cost so far need not be tried.
///
/// A queue's pods of about one size form a *size class*, and share floors. These are repaired as nodes change.
class CostFloors {
 public:
  CostFloors(const ReserveContext& context, VictimIndex& index);

  /// By node. Empty until the pod's size class has come up often enough to repay them.
  std::span<const EvictionCost> for_pod(const Attempt& attempt);

 private:
  bool classify(std::int64_t steps);
  EvictionCost floor_on(NodeId node, const Brackets& brackets, std::int32_t priority) const;

  const ReserveContext& context_;
  VictimIndex& index_;
  std::size_t most_classes_;
  std::vector<Brackets> classes_;
  std::vector<std::int32_t> class_of_shape_;
};

}  // namespace berth
