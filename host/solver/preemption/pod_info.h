#pragma once

#include "host/encode/cluster_state.h"

namespace berth {

/// A pod that an attempt may imagine gone from a node, or on it. Small, as preemption reads many.
class PodInfo {
 public:
  PodInfo(const Pod& of, PodId pod_id, const Footprint& footprint, const ClusterState& state);

  /// What it takes from a column of free amounts.
  std::int64_t takes(Column free) const {
    if (free <= free_column(kPods))
      return free == free_column(kCpu) ? cpu_ : free == free_column(kMemory) ? memory_ : 1;
    return rare_ ? rare_->charge.amount(free) : 0;
  }

  std::span<const std::int32_t> budgets() const { return rare_ ? rare_->budgets : std::span<const std::int32_t>{}; }

  const Pod* pod;
  PodId id;
  PodClassId pod_class;
  std::int32_t priority;
  bool is_in_gang;
  std::int64_t started;

 private:
  struct Rare {
    Charge charge;
    SelectorIndex::Ids budgets;
  };

  std::int64_t cpu_;
  std::int64_t memory_;
  std::unique_ptr<const Rare> rare_;
};

/// A pending pod for which a node is being kept.
struct Nominee {
  PodInfo info;
  NodeId node;
  bool holds = true;
};

}  // namespace berth
