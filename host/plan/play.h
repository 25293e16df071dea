// The scheduler and the controllers, taking turns until nothing changes.
#pragma once

#include "host/control/controller_manager.h"
#include "host/plan/engine.h"
#include "host/plan/play_result.h"
#include "host/plan/queue_history.h"

namespace berth::plan {

/// It changes the state, and leaves the cluster as it is. The state points to the pods that a play makes, so the play
/// or its result must last as long as the state is used, or until a trial has undone it.
class Play {
 public:
  /// Plays that follow each other on one cluster may share a context. Without one, it is made when first needed.
  Play(const Cluster& cluster, ClusterState& state, const Engine& engine, control::Context* context = nullptr)
      : cluster_(cluster), state_(state), engine_(engine), context_(context) {}

  /// Told of each pod that gets a node, with 1, and of each that loses one, with -1.
  std::function<void(const Pod&, int)> on_change;

  /// Places these pending pods of the cluster, takes up its rollouts, and then runs. Other pending pods are never
  /// tried, but keep their nominated nodes.
  void start(std::span<const Pod* const> queue);
  /// Likewise for all that are pending.
  void start() { begin_with(cluster_.queue()); }
  /// Takes a pod off its node. Its controller acts at the next run.
  void evict(const Pod& pod, control::Departure::Cause cause);
  /// Lets the controllers act and places what they make, until they do nothing more.
  void run();
  /// Tries the pods that have found no node again, and then runs.
  void retry();
  /// The decisions of the pods that have found no node.
  std::vector<Decision> unplaced() const;
  /// Those pods are never tried again.
  void abandon_unplaced() { waiting_.clear(); }

  /// From now on, no queue evicts a workload for another.
  void forbid_queue_preemption() { queues_.forbid_preemption(); }

  /// One pass of the scheduler, of which the controllers learn nothing. Pods that wait in a queue come last.
  std::vector<Decision> try_pods(std::span<const Pod* const> pods);
  void keep_nominations_beside(std::span<const Pod* const> queue);
  void record(std::vector<Decision> decisions);

  const control::PodStore& store() { return controllers().store(); }

  PlayResult finish() &&;
  /// Makes it all so in the cluster, or in a copy of it. The state is of no use afterwards.
  void settle(Cluster& cluster) &&;

 private:
  struct Controllers {
    Controllers(const Cluster& cluster, control::Context* shared)
        : manager(shared != nullptr ? *shared : own.emplace(cluster)) {}

    std::optional<control::Context> own;
    control::ControllerManager manager;
  };

  void begin_with(std::span<const Pod* const> queue);
  control::ControllerManager& controllers();
  bool is_gone(const Pod& pod) const;
  void unbind(const Pod& pod, Symbol node);
  void place(std::vector<const Pod*> created, bool retries);

  const Cluster& cluster_;
  ClusterState& state_;
  const Engine& engine_;
  control::Context* context_;
  std::shared_ptr<Controllers> controllers_;  ///< Most plays need none.
  QueueHistory queues_{cluster_};
  std::vector<const Pod*> nominees_;
  std::vector<Decision> decisions_;
  std::vector<std::size_t> waiting_;                      ///< Places in decisions_.
  absl::flat_hash_map<const Pod*, std::size_t> retried_;  ///< Likewise, for the pods in the pass under way.
  absl::flat_hash_set<const Pod*> withdrawn_;             ///< Their decisions no longer stand.
  PlayResult result_;
  bool has_rollouts_ = false;
  bool has_placed_since_retry_ = false;
};

/// For these pending pods, or for all.
PlayResult play_queue(std::span<const Pod* const> queue, const Cluster& cluster, const Engine& engine);
inline PlayResult play_queue(const Cluster& cluster, const Engine& engine) {
  return play_queue(cluster.queue(), cluster, engine);
}

/// Likewise, and makes the outcome part of the cluster. Its rollouts are then over, whether or not they completed.
void settle_queue(std::span<const Pod* const> queue, Cluster& cluster, const Engine& engine);

/// The pending pods that a what-if or a rollout has made or displaced, in queue order.
std::vector<const Pod*> what_if_queue(const Cluster& cluster);

/// Those that the cluster has without any change, and that have no nominated node.
std::vector<const Pod*> standing_queue(const Cluster& cluster);

inline bool has_rollouts(const Cluster& cluster) {
  return std::ranges::any_of(cluster.workloads, &Workload::is_played);
}

}  // namespace berth::plan
