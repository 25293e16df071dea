#pragma once

#include <absl/container/node_hash_map.h>

#include "host/encode/cluster_state.h"
#include "host/live/watch_events.h"

namespace berth::live {

struct CachedPod {
  Pod pod;
  std::string uid;
  std::string version;
  std::int64_t generation = 0;
  ScheduledCondition condition;  ///< As the API server shows it.
  std::string problem;           ///< Why berth cannot model it. Its node then takes no more pods.
  Symbol holds;                  ///< The node that it is bound to, or assumed on.
  PodId id = kNoPod;
  SymbolLease symbols;

  bool is_assumed() const { return pod.node.empty() && !holds.empty(); }
  std::string path() const {
    return "/api/v1/namespaces/" + std::string(pod.pod_template->name_space.text()) + "/pods/" + pod.name;
  }
};

using CachedPods = absl::node_hash_map<ObjectKey, CachedPod>;

}  // namespace berth::live
