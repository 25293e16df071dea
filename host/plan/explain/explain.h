// Why one pod is pending, or why its node won.
#pragma once

#include "host/plan/explain/misses.h"
#include "host/plan/explain/queue_wait.h"
#include "host/plan/play.h"

namespace berth::plan {

struct NodeVerdict {
  Symbol name;
  Objections objections;     ///< Those that kube-scheduler counts: of the first filter that fails.
  std::vector<Miss> misses;  ///< Of every filter.
};

struct Remedy {
  std::string change;
  Symbol node;
};

struct Explanation {
  PlayResult played;  ///< With the one placement, and the replacements of its victims.
  std::size_t pods_ahead = 0;
  /// The nearest miss first. Empty if the pod was stopped before any node was looked at.
  std::vector<NodeVerdict> nodes;
  std::optional<ScoreTable> scores;
  std::vector<Remedy> remedies;
  std::vector<std::string> notes;
  std::optional<QueueWait> wait;

  const Decision& decision() const { return played.placements.front(); }
};

/// Throws InputError unless it is there and active.
Pod& find_pod(Symbol name_space, std::string_view name, Cluster& cluster);

/// Plays the rollouts and places the pods that are ahead in the queue, in the cluster itself, and then tries this one.
/// A running pod is taken off its node, and tried before all others. Throws InputError if there is no such pod.
Explanation explain(Symbol name_space, std::string_view name, Cluster& cluster, const Engine& engine);

/// Likewise for the first pod of one of the cluster's workloads that gets no node, or else for its first pod.
Explanation explain_workload(std::size_t workload, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
