// The one seam for rules that have state. docs/architecture.md says how to add one.
#pragma once

#include <absl/functional/function_ref.h>

#include "host/encode/pods/shape_writer.h"
#include "host/model/decision.h"
#include "host/solver/filters/node_rejections.h"
#include "host/solver/preemption/pod_info.h"

namespace berth {

/// A pod that preemption or a nomination imagines on the node or, with -1, gone from it.
struct MovedPod {
  const PodInfo* info;
  int count;
};

/// A host filter's work on one pod. Only filter() must be written; the other methods make it faster, or do more.
class CycleState {
 public:
  CycleState() = default;
  CycleState(const CycleState&) = delete;
  CycleState& operator=(const CycleState&) = delete;
  virtual ~CycleState() = default;

  /// Why the plugin rejects the pod whatever the node. Empty if it does not.
  virtual std::string refusal(Plugin /*plugin*/) const { return {}; }

  /// All that the plugin has against the node, once `moved` have come or gone. It is called after reject_nodes(), and
  /// from several threads at once.
  virtual Objections filter(Plugin plugin, NodeId node, std::span<const MovedPod> moved) const = 0;

  /// The part of filter() that depends on the node's name and labels alone.
  virtual std::vector<AddedNodeRules> node_rules() const { return {}; }

  /// What filter() would say of every node as it stands. It may leave out what node_rules() say. It may throw
  /// AttemptError.
  virtual void reject_nodes(Plugin plugin, NodeRejections& rejections) {
    for (NodeId node = 0; node < rejections.nodes().slot_count(); ++node) {
      if (!rejections.nodes().is_present(node)) continue;
      for (const Objection& each : filter(plugin, node, {})) set_bit(rejections.mask_for(plugin, each), node, true);
    }
  }

  /// For a node to which some filter has given Reason::kError. Null if it was another.
  virtual FailurePtr error_on(NodeId /*node*/) const { return nullptr; }

  /// Whether score() could tell nodes apart for this pod. If so, every feasible node is scored.
  virtual bool scores(Plugin /*plugin*/) const { return false; }
  /// Normalised, but not weighted.
  virtual std::vector<std::int64_t> score(Plugin /*plugin*/, std::span<const NodeId> /*nodes*/) const { return {}; }

  /// For a pod that fits nowhere. It may free what stands in the way, and the pod is then tried again.
  virtual void post_filter(absl::FunctionRef<Objections(NodeId)> /*objections_to*/, Reservations& /*chosen*/) {}

  /// Sets aside what the pod needs on the node that it has won, and tells the state's undo log how to give it back.
  /// The filter's add_pod() is called for the pod next.
  virtual void reserve(NodeId /*node*/, Reservations& /*chosen*/) {}
};

/// Which of the solver's shortcuts hold for a filter. The defaults allow none.
struct FilterTraits {
  /// A node that passes still does once pods have left it.
  bool evictions_only_help = false;
  /// The pods on other nodes have no say.
  bool is_node_local = false;
};

/// A filter with state, which runs on the host. A subclass has a constructor from `ClusterState&`, follows the pods
/// through add_pod() and remove_pod(), and has
///
///     static bool applies_to(const PodTemplate& pod);  // If not, the filter is skipped.
class HostFilter : public DerivedState {
 public:
  static constexpr FilterTraits kTraits{};

  /// It is called from several threads at once, before any pod of the queue has been placed. So the result must read
  /// the filter's state when it is used, and not now.
  virtual std::unique_ptr<CycleState> pre_filter(const Pod& pod, const Profile& profile) = 0;
};

}  // namespace berth
