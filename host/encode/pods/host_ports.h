#pragma once

#include "host/encode/pods/bound_pods.h"
#include "host/encode/pods/pod_counters.h"
#include "host/encode/undo_log.h"
#include "host/rules/port_set.h"

namespace berth {

/// The host ports in use. As in PortSet, evicting one holder of a port frees it, so the others are overlooked until
/// the next solve.
class HostPorts {
 public:
  HostPorts(const BoundPods& pods, PodCounters& counters, UndoLog& undo)
      : pods_(pods), counters_(counters), undo_(undo) {}

  /// Once the pod has been evicted from the node.
  void free_those_of(const Pod& pod, NodeId slot);
  void count_all_holders();
  PortSet on(NodeId slot) const;

 private:
  std::int32_t holders_of(const HostPort& port, NodeId slot) const;
  void overlook(const HostPort& port, NodeId slot, std::int32_t holders);

  const BoundPods& pods_;
  PodCounters& counters_;
  UndoLog& undo_;
  absl::flat_hash_map<std::pair<HostPort, NodeId>, std::int32_t> overlooked_;
};

}  // namespace berth
