#pragma once

#include "host/solver/solver.h"

namespace berth::plan {

/// The solver, ready to be asked any number of questions.
struct Engine {
  const SchedulerConfig& config;
  Backend& backend;
  const HostKernels& host;

  std::vector<Decision> place(std::span<const Pod* const> pods, ClusterState& state,
                              std::span<const Pod* const> bystanders = {}) const {
    return Solver(config, backend, host).place(pods, state, bystanders);
  }

  std::vector<Decision> place_pending(const Cluster& cluster) const {
    ClusterState state(cluster);
    return place(cluster.queue(), state);
  }
};

/// The pending pods that are not in the queue, and keep a nominated node.
inline std::vector<const Pod*> nominees_beside(std::span<const Pod* const> queue, const Cluster& cluster) {
  const absl::flat_hash_set<const Pod*> queued(queue.begin(), queue.end());
  std::vector<const Pod*> nominees;
  for (const Pod& pod : cluster.pods) {
    if (pod.is_pending() && !pod.nominated.empty() && !queued.contains(&pod)) nominees.push_back(&pod);
  }
  return nominees;
}

/// A running pod's id in a new ClusterState, and its place in `cluster.pods`.
struct Residence {
  PodId id;
  std::size_t index;
};
using Residences = absl::flat_hash_map<Symbol, std::vector<Residence>>;

inline Residences residences(const Cluster& cluster) {
  Residences by_node;
  PodId id = 0;
  for (std::size_t index = 0; index < cluster.pods.size(); ++index) {
    if (cluster.pods[index].holds_node()) by_node[cluster.pods[index].node].push_back({id++, index});
  }
  return by_node;
}

}  // namespace berth::plan
