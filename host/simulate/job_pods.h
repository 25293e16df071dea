#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/model/cluster.h"
#include "host/simulate/trace.h"

namespace berth::simulate {

Size size_of(const ResourceList& resources);
Size& operator+=(Size& total, const Size& more);

/// Makes the pods of a trace's jobs. Equal pods are one object, so that they are encoded once.
class JobPods {
 public:
  JobPods(const Cluster& cluster, Symbol scheduler_name);

  /// As the trace says, or else the fewest equal ones that some node could hold. 1 if none could.
  std::int32_t count_for(const TraceJob& job);
  std::shared_ptr<const Pod> pod_for(const Size& whole, std::int32_t pods, Symbol name_space);
  void forget_unused();

 private:
  std::int32_t fewest_for(const Size& size) const;

  Symbol scheduler_name_;
  std::vector<Size> largest_;  ///< What the nodes offer beside their DaemonSets. No other has more of everything.
  absl::flat_hash_map<Size, std::int32_t> counts_;
  absl::flat_hash_map<std::pair<Size, Symbol>, std::shared_ptr<const Pod>> pods_;
};

}  // namespace berth::simulate
