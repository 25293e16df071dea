#pragma once

#include <mutex>
#include <typeindex>

#include "host/encode/budgets.h"
#include "host/encode/journal.h"
#include "host/encode/nodes/node_index.h"
#include "host/encode/nodes/topologies.h"
#include "host/encode/pods/host_ports.h"
#include "host/encode/pods/spread_defaults.h"
#include "host/rules/devices/claim_ledger.h"

namespace berth {

/// What a pod does to the cluster, wherever it goes.
struct Footprint {
  PodClassId pod_class = 0;
  std::int32_t priority = 0;
  bool is_gang_member = false;
  Charge charge;
};

/// Something that is computed from a ClusterState, and lives as long as it does: see ClusterState::derived().
class DerivedState {
 public:
  DerivedState() = default;
  DerivedState(const DerivedState&) = delete;
  DerivedState& operator=(const DerivedState&) = delete;
  virtual ~DerivedState() = default;

  /// Told of every pod that holds a node, and of every change since, an undone one included.
  virtual void add_pod(const Pod& /*pod*/, NodeId /*node*/) {}
  virtual void remove_pod(const Pod& /*pod*/, NodeId /*node*/) {}
  /// See ClusterState::count_as_new().
  virtual void note_protected(const Pod& /*pod*/, NodeId /*node*/) {}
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
  /// In the order of their ids.
  std::vector<std::pair<PodId, const Pod*>> pods_on(Symbol node) const;
  PodId id_of(const Pod& pod) { return pods_.id_of(pod); }
  /// Removes the pod, releases its claims, and uses up one disruption of each of its budgets.
  const Pod& evict(PodId id);
  /// The one change that may be made to a pod in place, which orders it among victims.
  void note_start_time(PodId id) { journal_.append(pods_.at(id).slot); }

  void change_claim(const ClaimChange& change);
  /// As the claim controller does for a pod that has gone. Removing a pod does not.
  void release_claims(const Pod& pod);

  /// Empty labels or an empty selector remove the object.
  void set_namespace(const Namespace& name_space);
  void set_service(const Service& service);
  void set_controller(const Controller& controller);

  // These replace all of their kind, and cannot be part of a trial.
  void set_storage(std::shared_ptr<const Storage> storage);
  void set_devices(std::shared_ptr<const Devices> devices);
  void set_budgets(std::vector<DisruptionBudget> budgets);
  void set_gangs(Gangs gangs);

  /// Rolling a trial back undoes every change and placement. Removed pods get their ids back.
  UndoLog& undo_log() { return undo_; }

  /// Compares what has been kept up to date with a recount. Throws std::logic_error if they differ.
  void verify();

  // For the encoders and the solver.

  /// Starts a solve, and brings up to date what single changes left for later.
  void prepare();
  std::uint32_t solve_number() const { return solves_; }

  Footprint footprint(const Pod& pod);
  PodId place(const Pod& pod, const Footprint& footprint, NodeId slot) { return add({&pod, slot, solves_}, footprint); }

  /// Until the next solve, the pod is treated as one that this solve has placed, and so is no victim.
  void count_as_new(PodId id);
  /// Keeps so much of a node from every pod, with 1, and frees it again, with -1. It takes one of the node's pods too.
  void set_aside(NodeId slot, const Charge& charge, int sign);

  /// The nodes that have changed, or whose pods have. No reader falls behind within a solve.
  const Journal<NodeId>& journal() const { return journal_; }
  /// The devices that have been taken or freed.
  const Journal<DeviceRow>& device_journal() const { return device_journal_; }
  /// Where the journal ended when a pod last left a node.
  std::size_t last_departure() const { return last_departure_; }

  /// The state's one T, which is a DerivedState and is made from the state on first use. Any thread may ask.
  template <class T>
  T& derived() {
    const std::scoped_lock lock(derived_mutex_);
    const auto found = std::ranges::find(derived_, std::type_index(typeid(T)), &Derived::type);
    return static_cast<T&>(found != derived_.end() ? *found->state : start({typeid(T), std::make_unique<T>(*this)}));
  }

  std::vector<GangMember> members_of(const Gang& gang) const;
  /// No pod has ever had a lower one.
  std::int32_t lowest_priority() const { return lowest_priority_; }

  NodeTable& nodes() { return nodes_; }
  const NodeTable& nodes() const { return nodes_; }
  NodeIndex& index() { return index_; }
  const NodeIndex& index() const { return index_; }
  const BoundPods& pods() const { return pods_; }
  PodCounters& counters() { return counters_; }
  const PodCounters& counters() const { return counters_; }
  const HostPorts& host_ports() const { return host_ports_; }
  const Storage& storage() const { return *storage_; }
  const ClaimLedger& claims() const { return claims_; }
  const Budgets& budgets() const { return budgets_; }
  const NamespaceLabels& namespaces() const { return namespaces_; }
  const Gangs& gangs() const { return gangs_; }
  Topologies& topologies() { return topologies_; }
  SpreadDefaults& spread_defaults() { return spread_defaults_; }

 private:
  /// A pod that holds a node from the start.
  struct Resident {
    const Pod* pod;
    Symbol node;
    std::int32_t first_alike;  ///< The first resident with the same footprint.
  };
  struct Derived {
    std::type_index type;
    std::unique_ptr<DerivedState> state;
  };

  static std::vector<Resident> list_residents(std::span<const Pod> pods);
  void add_residents(std::span<const Resident> residents);
  PodId add(const BoundPod& bound, const Footprint& footprint);
  /// All of add() that leaves the node's columns alone.
  PodId enrol(const BoundPod& bound, const Footprint& footprint);
  DerivedState& start(Derived added);
  NodeId slot_for(Symbol name);
  void recount();

  UndoLog undo_;
  Journal<NodeId> journal_;
  std::size_t last_departure_ = 0;

  NodeTable nodes_;
  NodeIndex index_{nodes_};
  Topologies topologies_{nodes_};
  NamespaceLabels namespaces_;
  PodCounters counters_{namespaces_};
  SpreadDefaults spread_defaults_;
  BoundPods pods_;
  HostPorts host_ports_{pods_, counters_, undo_};

  std::shared_ptr<const Storage> storage_;
  ClaimLedger claims_;
  Journal<DeviceRow> device_journal_;
  Budgets budgets_;
  Gangs gangs_;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, std::vector<PodId>> gang_members_;

  std::mutex derived_mutex_;
  std::vector<Derived> derived_;

  std::uint32_t solves_ = 0;
  std::int32_t lowest_priority_ = INT32_MAX;
  std::int64_t departures_ = 0;  ///< In the counters' logs.
  bool counters_are_stale_ = false;
};

}  // namespace berth
