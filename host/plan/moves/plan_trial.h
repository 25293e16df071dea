// Tries a plan on the drain model, one action at a time, and then takes it all back.
#pragma once

#include "host/plan/drainer.h"
#include "host/plan/moves/move_plan.h"
#include "host/plan/what_if.h"

namespace berth::plan {

/// A cluster that is encoded once for all the trials of a search. Only one trial may be open at a time.
class TrialCluster {
 public:
  /// `pending` has the pending pods that trials will place. The others keep their nominated nodes.
  TrialCluster(const Cluster& of, const DrainOptions& options, std::vector<const Pod*> pending, const Engine& with);

  ClusterState& state() { return state_ ? *state_ : state_.emplace(cluster); }

  const Cluster& cluster;
  const Engine& engine;
  std::vector<const Pod*> queue;
  control::Context context;
  DrainFilter filter;
  BudgetLedger ledger;

 private:
  friend class PlanTrial;

  bool has_nominees_;
  std::optional<ClusterState> state_;
};

/// As if it had vanished: no controller learns of it.
inline void take_off_node(const Pod& pod, ClusterState& state) {
  state.remove_pod(state.id_of(pod));
  state.release_claims(pod);
}

/// Why a plan is no good.
struct Setback {
  std::string reason;
  /// The pods that more room could help. They last as long as their trial.
  std::vector<const Pod*> unplaced;
  bool is_not_modelled = false;
};

/// It records each action, so the plan that it gives is the one that was tried.
class PlanTrial {
 public:
  /// For a trial that moves most pods, encoding the cluster again takes less than remembering every change.
  enum class Undo : std::uint8_t { kRollBack, kEncodeAgain };

  explicit PlanTrial(TrialCluster& base, Undo undo = Undo::kRollBack);
  PlanTrial(const PlanTrial&) = delete;
  PlanTrial& operator=(const PlanTrial&) = delete;
  ~PlanTrial() { take_back(); }  // NOLINT(bugprone-exception-escape): as for a Trial

  /// These two do nothing to a node that the input has cordoned.
  void cordon(Symbol node);
  void uncordon(Symbol node);
  bool is_cordoned(Symbol node) const { return cordoned_.contains(node); }

  /// The node's pods that a drain would evict.
  std::vector<const Pod*> pods_to_evict(Symbol node) { return drainer_.pods_to_evict(node); }
  /// `kind` is kDrain if these are all of them, in any order, and otherwise kEvict.
  void evict(Action::Kind kind, Symbol node, std::vector<const Pod*> pods);
  void drain(Symbol node) { evict(Action::Kind::kDrain, node, pods_to_evict(node)); }
  /// The totals that a copy of the running pod would get in its place. None unless two or more nodes are feasible.
  std::vector<NodeTotal> preview_replacement(const Pod& pod);
  /// With any pods that are still on it.
  void delete_node(Symbol node);
  /// `pods` are the pending ones that come with it.
  void add_node(const NodePtr& node, Symbol like, std::span<const Pod* const> pods);

  /// Places pending pods, of which any that finds no node is a setback.
  void place(std::span<const Pod* const> pods);
  /// Likewise, as the last action. No controller learns of those that fit, which saves much for a long queue.
  void place_last(std::span<const Pod* const> pods);
  /// As place(), but a pod may stay pending, or have a node from an earlier offer.
  void offer(std::span<const Pod* const> pods);
  /// Tries the unplaced pods again, and then the evictions that a budget has refused.
  void retry();

  /// A pod that is unplaced, cannot be evicted, is put on a cordoned node, or is preempted.
  std::optional<Setback> setback();
  /// For a search that wants to see the next setback too.
  void forget_setback();
  /// Whether a drain could not empty its node, or a budget has been broken.
  bool is_blocked() const { return drainer_.is_blocked() || !leaving_.empty(); }
  /// The new pods that have got a node.
  std::span<const Pod* const> replacements() const { return replacements_; }
  std::vector<Decision> unplaced() { return drainer_.play().unplaced(); }
  bool is_gone(const Pod& pod) { return drainer_.play().store().phase(pod) == control::Phase::kGone; }
  Symbol node_of(const Pod& pod) { return drainer_.play().store().node_of(pod); }

  /// Ends the trial.
  MovePlan finish() &&;

 private:
  void take_back();
  void observe(const Pod& pod, int pods);
  const NodePtr& node_named(Symbol name) const;

  TrialCluster& base_;
  Drainer drainer_;
  std::optional<Trial> trial_;
  bool discards_state_;
  std::vector<Action> actions_;
  absl::flat_hash_map<Symbol, NodePtr> cordoned_;  ///< Each as it was before.
  std::vector<const Pod*> leaving_;                ///< Those of the last eviction that have yet to go.
  std::vector<std::pair<const Pod*, Symbol>> placed_last_;
  std::vector<const Pod*> replacements_;
  absl::flat_hash_set<const Pod*> accepted_;  ///< The pods that an offer has placed.
  const Pod* last_placed_ = nullptr;
  std::string side_effect_;
};

}  // namespace berth::plan
