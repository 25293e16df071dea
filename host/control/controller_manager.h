// What the controllers would do. Every verb asks here.
#pragma once

#include <absl/container/node_hash_map.h>

#include <set>

#include "host/base/problems.h"
#include "host/control/daemon_set.h"
#include "host/control/job.h"

namespace berth::control {

/// How a running pod came to leave its node.
struct Departure {
  enum class Cause : std::uint8_t {
    kEvicted,  ///< By a drain, by a taint, or with its node.
    kDeleted,  ///< As by `drain --disable-eviction`.
    kPreempted,
    kRequeued,  ///< Preempted with its whole workload by a queue, which no Job counts as a failure.
  };

  bool is_of_victim() const { return cause == Cause::kPreempted || cause == Cause::kRequeued; }

  Cause cause = Cause::kEvicted;
  std::int64_t after_seconds = 0;
  bool predates_change = false;  ///< See Pod::predates_change.
};

/// kube-controller-manager: told what becomes of pods, it says which to make and to delete next.
class ControllerManager {
 public:
  explicit ControllerManager(Context& context) : store_(context) {}

  PodStore& store() { return store_; }
  const PodStore& store() const { return store_; }

  /// Has every controller see its workload for the first time. A template of the user's that admission refuses is a
  /// problem; one from the cluster gets no pods, and a warning.
  void start_all(Problems& problems, std::vector<std::string>& warnings);
  /// Takes up the workloads that the user has changed or scaled, where the cluster has left them.
  void resume();
  /// Gives these nodes their DaemonSets' pods.
  void nodes_joined(std::span<const NodePtr> nodes);

  void record(const Decision& decision);
  void departed(const Pod& pod, const Departure& departure);

  /// All that the controllers do before the scheduler's next turn.
  PodStore::Changes sync();

 private:
  struct Departed {
    const Pod* pod;
    Symbol node;
    Departure how;
    FailurePtr loss;  ///< If it is not made again.
  };

  void sync_workload(const Workload& top);
  void replace_departed();
  Pod remake(const Pod& gone, const Workload* owner);
  void fail_job(const Workload& job, const FailurePtr& failure, const Departure& how);
  void retry_refused();

  PodStore store_;
  std::vector<Departed> departed_;
  std::set<const Workload*> unsynced_;  ///< In the order of the input.
  std::vector<const Pod*> over_quota_;
  absl::node_hash_map<const Workload*, DaemonSetController> daemon_sets_;
  absl::node_hash_map<const Workload*, JobFailures> jobs_;
};

/// Has `act` tell the controllers something, and makes what they then do part of the cluster.
template <class Act>
void change_cluster(Cluster& cluster, const Act& act) {
  Context context(cluster);
  ControllerManager controllers(context);
  act(controllers);
  controllers.sync();
  std::move(controllers.store()).commit(cluster);
}

}  // namespace berth::control
