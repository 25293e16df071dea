#pragma once

#include <functional>

#include "host/encode/census.h"
#include "host/encode/node_index.h"
#include "host/encode/spread_defaults.h"
#include "host/encode/topologies.h"

namespace berth {

/// What a pod does to the cluster, wherever it goes.
struct Footprint {
  CohortId cohort = 0;
  Charge charge;
};

/// A cluster, encoded and kept up to date. Change it only between calls to the solver.
class ClusterState {
 public:
  ClusterState() = default;
  /// With the cluster's running pods, which get the ids 0, 1, ... in order.
  explicit ClusterState(const Cluster& cluster);
  ClusterState(const ClusterState&) = delete;
  ClusterState& operator=(const ClusterState&) = delete;

  /// Adds the node, or replaces the one of its name.
  void set_node(const NodePtr& node);
  /// Its pods stay, and count for nothing unless it returns.
  void remove_node(Symbol name);

  /// The pod must hold a node. To change a pod, remove it and add it again.
  PodId add_pod(const Pod& pod);
  void remove_pod(PodId id);

  /// Empty labels or an empty selector remove the object.
  void set_namespace(const Namespace& name_space);
  void set_service(const Service& service);
  void set_controller(const Controller& controller);

  /// Starts a trial. Trials nest, and each ends in one of the two calls below.
  void begin_trial() { trial_starts_.push_back(undo_.size()); }
  /// Undoes every change and placement since the trial began. Removed pods get their ids back.
  void roll_back();
  void keep();

  // For the encoders and the solver.

  /// Brings up to date what single changes left for later.
  void prepare();
  Footprint footprint(const TemplatePtr& pod, bool terminating);
  PodId add_pod(const TemplatePtr& pod, bool terminating, const Footprint& footprint, NodeId slot);
  /// The highest priority there is, on a node with no pods.
  std::int32_t lowest_priority(NodeId slot) const { return residents_[slot].lowest_priority; }
  /// No pod has ever had a lower one.
  std::int32_t lowest_priority() const { return lowest_priority_; }

  NodeTable& nodes() { return nodes_; }
  const NodeTable& nodes() const { return nodes_; }
  NodeIndex& index() { return index_; }
  const NodeIndex& index() const { return index_; }
  Census& census() { return census_; }
  const Census& census() const { return census_; }
  Topologies& topologies() { return topologies_; }
  SpreadDefaults& spread_defaults() { return spread_defaults_; }

 private:
  struct BoundPod {
    TemplatePtr from;  ///< Null if the id is unused.
    NodeId slot = kNoNode;
    PodId next_on_node = kNoPod;
    bool terminating = false;
  };
  struct Residents {
    PodId first = kNoPod;
    std::int32_t lowest_priority = INT32_MAX;
  };

  NodeId slot_for(Symbol name);
  void unlink(PodId id);
  void recount();

  template <class Undo>
  void remember(Undo&& undo) {
    if (!trial_starts_.empty() && !undoing_) undo_.emplace_back(std::forward<Undo>(undo));
  }

  NodeTable nodes_;
  NodeIndex index_{nodes_};
  Topologies topologies_{nodes_};
  NamespaceLabels namespaces_;
  Census census_{namespaces_};
  SpreadDefaults spread_defaults_;

  AlignedVector<BoundPod> pods_;
  std::vector<PodId> unused_ids_;
  std::vector<Residents> residents_;
  std::int32_t lowest_priority_ = INT32_MAX;
  std::size_t departures_ = 0;  ///< In the census's logs.
  bool census_is_stale_ = false;

  std::vector<std::function<void()>> undo_;
  std::vector<std::size_t> trial_starts_;
  bool undoing_ = false;
};

}  // namespace berth
