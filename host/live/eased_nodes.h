#pragma once

#include "host/live/pending.h"
#include "host/rules/room.h"

namespace berth::live {

/// Whether only a change to one node, or to its pods, can let the pod onto that node.
bool is_node_local(const Pod& pod, const Profile& profile, const Failure& failure);

/// The nodes that have just changed or lost a pod. Asking them is far cheaper than trying a pod on every node again.
class EasedNodes {
 public:
  EasedNodes(Cache& cache, const SchedulerConfig& config, const absl::flat_hash_set<Symbol>& names)
      : cache_(cache), config_(config), names_(names) {}

  /// For a pod whose failure was node-local. False only if none of them has room, even after preemption.
  bool may_take(const Pending& pod);

 private:
  /// A node with only the pods that one priority cannot evict.
  class View final : public NodeView {
   public:
    using NodeView::NodeView;
    std::int64_t held(Symbol resource) const override { return amounts.get(resource); }

    SymbolMap<std::int64_t> amounts;
  };

  const std::deque<View>& views_for(std::int32_t priority);

  Cache& cache_;
  const SchedulerConfig& config_;
  const absl::flat_hash_set<Symbol>& names_;
  absl::flat_hash_map<std::int32_t, std::deque<View>> views_;
  absl::flat_hash_map<std::pair<const PodSpec*, std::int32_t>, bool> answers_;
};

}  // namespace berth::live
