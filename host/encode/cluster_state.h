#pragma once

#include <functional>

#include "host/encode/budgets.h"
#include "host/encode/nodes/node_index.h"
#include "host/encode/nodes/topologies.h"
#include "host/encode/pods/pod_counters.h"
#include "host/encode/pods/spread_defaults.h"
#include "host/rules/port_set.h"
#include "host/solver/filters/volumes/volume_usage.h"

namespace berth {

/// What a pod does to the cluster, wherever it goes.
struct Footprint {
  PodClassId pod_class = 0;
  std::int32_t priority = 0;
  bool is_listed = false;  ///< Under its volumes or its gang.
  Charge charge;
  std::unique_ptr<const PodVolumes> volumes;  ///< If they have been looked up. A claim may be named after its pod.

  static bool must_list(const Pod& pod) { return !pod.spec().volumes.empty() || !pod.pod_template->gang.empty(); }
};

/// A cluster, encoded and kept up to date. Change it only between calls to the solver.
/// It points to its pods, which must outlive their stay and any trial in which they were removed.
class ClusterState {
 public:
  ClusterState() : ClusterState(Cluster{}) {}
  /// With the cluster's running pods, which get the ids 0, 1, ... in order.
  explicit ClusterState(const Cluster& cluster);
  ClusterState(const ClusterState&) = delete;
  ClusterState& operator=(const ClusterState&) = delete;

  /// Adds the node, or replaces the one of its name.
  void set_node(const NodePtr& node);
  /// Its pods stay, and count for nothing unless it returns.
  void remove_node(Symbol name);

  /// The pod must hold a node. To change a pod, remove it and add it again.
  PodId add_pod(const Pod& pod) { return add_pod(pod, pod.node); }
  PodId add_pod(const Pod& pod, Symbol node);
  void remove_pod(PodId id);
  /// Removes the pod, and uses up one disruption of each of its budgets.
  const Pod& evict(PodId id);

  /// Empty labels or an empty selector remove the object.
  void set_namespace(const Namespace& name_space);
  void set_service(const Service& service);
  void set_controller(const Controller& controller);

  // These replace all of their kind, and throw during a trial.
  void set_storage(std::shared_ptr<const Storage> storage);
  void set_budgets(std::vector<DisruptionBudget> budgets);
  void set_gangs(Gangs gangs);

  /// Starts a trial. Trials nest, and each ends in one of the two calls below.
  void begin_trial() { trial_starts_.push_back(undo_.size()); }
  /// Undoes every change and placement since the trial began. Removed pods get their ids back.
  void roll_back();
  void keep();
  /// Also the inner trials that an exception has left open.
  void roll_back_all() {
    while (!trial_starts_.empty()) roll_back();
  }

  // For the encoders and the solver.

  /// Brings up to date what single changes left for later.
  void prepare();
  Footprint footprint(const Pod& pod);
  PodId place(const Pod& pod, const Footprint& footprint, NodeId slot) { return add({&pod, slot, solves_}, footprint); }
  void bind(const VolumeClaimBinding& binding);

  /// Calls `visit(id, pod)` for the node's pods, except those placed since prepare().
  template <class Visit>
  void for_each_earlier_pod(NodeId slot, const Visit& visit) const {
    for (PodId id = first_pod_on_[slot]; id != kNoPod; id = pods_[id].next_on_node) {
      if (pods_[id].placed_in_solve != solves_) visit(id, *pods_[id].pod);
    }
  }
  PortSet ports_on(NodeId slot) const;
  std::vector<const Node*> nodes_of_members(const Gang& gang) const;
  /// No pod has ever had a lower one.
  std::int32_t lowest_priority() const { return lowest_priority_; }

  NodeTable& nodes() { return nodes_; }
  const NodeTable& nodes() const { return nodes_; }
  NodeIndex& index() { return index_; }
  const NodeIndex& index() const { return index_; }
  PodCounters& counters() { return counters_; }
  const PodCounters& counters() const { return counters_; }
  const VolumeUsage& volumes() const { return volumes_; }
  const Budgets& budgets() const { return budgets_; }
  const Gangs& gangs() const { return gangs_; }
  Topologies& topologies() { return topologies_; }
  SpreadDefaults& spread_defaults() { return spread_defaults_; }

 private:
  struct BoundPod {
    const Pod* pod = nullptr;  ///< Null if the id is unused.
    NodeId slot = kNoNode;
    std::uint32_t placed_in_solve = 0;
    PodId next_on_node = kNoPod;
    bool has_volumes = false;
  };

  /// A pod that holds a node from the start.
  struct Resident {
    const Pod* pod;
    Symbol node;
    std::int32_t first_alike;  ///< The first resident with the same footprint.
  };

  static std::vector<Resident> list_residents(std::span<const Pod> pods);
  void add_residents(std::span<const Resident> residents);
  PodId add(const BoundPod& bound, const Footprint& footprint);
  /// All of add() but the charge to the node.
  PodId enrol(const BoundPod& bound, const Footprint& footprint);
  void count(const BoundPod& bound, const Footprint& footprint, int pods);
  NodeId slot_for(Symbol name);

  std::int32_t holders_of(const HostPort& port, NodeId slot) const;
  void overlook(const HostPort& port, NodeId slot, std::int32_t holders);
  void refuse_during_trial() const;
  void recount();

  template <class Undo>
  void remember(Undo&& undo) {
    if (!trial_starts_.empty() && !undoing_) undo_.emplace_back(std::forward<Undo>(undo));
  }

  NodeTable nodes_;
  NodeIndex index_{nodes_};
  Topologies topologies_{nodes_};
  NamespaceLabels namespaces_;
  PodCounters counters_{namespaces_};
  SpreadDefaults spread_defaults_;

  AlignedVector<BoundPod> pods_;
  std::vector<PodId> unused_ids_;
  std::vector<PodId> first_pod_on_;
  VolumeUsage volumes_;
  Budgets budgets_;
  Gangs gangs_;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, std::vector<NodeId>> gang_members_;
  /// Holders of a port that an eviction has freed (see PortSet). They count again in the next solve.
  absl::flat_hash_map<std::pair<HostPort, NodeId>, std::int32_t> overlooked_;
  std::uint32_t solves_ = 0;
  std::int32_t lowest_priority_ = INT32_MAX;
  std::size_t departures_ = 0;  ///< In the counters' logs.
  bool counters_are_stale_ = false;

  std::vector<std::function<void()>> undo_;
  std::vector<std::size_t> trial_starts_;
  bool undoing_ = false;
};

}  // namespace berth
