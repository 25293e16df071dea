// The steps of `kubectl drain`, from which a drain and every plan that moves pods are made.
#pragma once

#include "host/plan/budget_ledger.h"
#include "host/plan/drain.h"

namespace berth::plan {

/// Which of a node's pods kubectl evicts, skips or stops at.
class DrainFilter {
 public:
  struct Verdict {
    std::string reason;     ///< Empty if the pod is evicted.
    std::string_view flag;  ///< That would lift a block. Empty if the pod is only skipped.
  };

  /// Throws InputError.
  DrainFilter(const DrainOptions& options, const control::Context& context);

  const DrainOptions& options() const { return options_; }
  bool selects(const Pod& pod) const { return pod_selector_.matches(pod.pod_template->labels); }
  Verdict judge(const Pod& pod) const;

 private:
  DrainOptions options_;
  const control::WorkloadIndex& workloads_;
  LabelSelector pod_selector_;
  bool knows_daemon_sets_;  ///< An input with none at all has merely left them out.
};

/// A play in which pods are evicted as their budgets allow. It leaves cordons to its caller.
class Drainer {
 public:
  Drainer(const DrainFilter& filter, BudgetLedger ledger, control::Context& context, ClusterState& state,
          const Engine& engine);
  Drainer(const Drainer&) = delete;
  Drainer& operator=(const Drainer&) = delete;

  /// In place of the play's own, which the budgets need. They learn of the change afterwards.
  std::function<void(const Pod&, int)> on_change;

  Play& play() { return play_; }
  const BudgetLedger& ledger() const { return ledger_; }

  /// None, if any of the node's pods blocks. Notes those that block, are held or are skipped.
  std::vector<const Pod*> pods_to_evict(Symbol node);
  /// In waves, each of which takes what the budgets allow, and waits for its replacements. Gives the pods that are
  /// left.
  std::vector<const Pod*> evict(std::vector<const Pod*> pods, bool have_waited);
  void note_blocked_by_budget(const Pod& pod);
  /// For a pod that is about to go without an eviction.
  void note_if_budget_breaks(const Pod& pod, Symbol node, std::string_view how);
  bool is_blocked() const { return !plan_.blocked.empty(); }

  DrainPlan finish(std::vector<Symbol> nodes) &&;

 private:
  DrainPlan::Note note(const Pod& pod, std::string reason, std::string_view flag = "");

  const DrainFilter& filter_;
  BudgetLedger ledger_;
  const ClusterState& state_;
  Play play_;
  DrainPlan plan_;
};

}  // namespace berth::plan
