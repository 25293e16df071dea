// The DaemonSet controller.
#pragma once

#include "host/control/deployment.h"

namespace berth::control {

/// Whether the DaemonSet would put a pod on the node.
bool should_run(const Workload& set, const Node& node, const Context& context);

/// For so many nodes.
RollingLimits limits_of_daemon_set(const Workload& set, std::int64_t nodes);

/// It keeps its place among the nodes, since a rolling update may take a step for each of them.
class DaemonSetController {
 public:
  /// Makes the pods that these nodes lack. If the template has changed, it deletes those that no longer belong.
  DaemonSetController(const Workload& set, std::span<const NodePtr> nodes, PodStore& store);

  /// Updates as many nodes as it can before another pod becomes ready.
  void sync();

 private:
  struct Slot {
    Symbol node;
    bool should_run;
    const Pod* old = nullptr;
    const Pod* updated = nullptr;
  };

  void create(Slot& slot);
  void update(Slot& slot, bool surges);
  void take_in_new_pods();
  bool is_live(const Pod* pod) const { return pod != nullptr && store_.phase(*pod) != Phase::kGone; }

  const Workload& set_;
  PodStore& store_;
  std::vector<Slot> slots_;
  absl::flat_hash_map<Symbol, std::size_t> slot_of_;
  RollingLimits limits_{};
  std::vector<std::size_t> unready_;      ///< The slots whose new pod has not been seen ready.
  std::vector<std::size_t> unready_old_;  ///< They are updated whatever the limits.
  std::size_t next_slot_ = 0;
  std::size_t pods_seen_ = 0;
};

}  // namespace berth::control
