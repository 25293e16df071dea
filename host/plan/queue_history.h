#pragma once

#include "host/plan/engine.h"

namespace berth::queue {
class Admissions;
}

namespace berth::plan {

/// Admits the queued pods of one play. Usage is rebuilt from the state for each pass, and this keeps what the state
/// cannot show.
class QueueHistory {
 public:
  using Refusals = absl::flat_hash_map<const Pod*, FailurePtr>;

  explicit QueueHistory(const Cluster& cluster) : cluster_(cluster), queues_(cluster.queues) {}

  /// Without the admissions of Kueue's that have been evicted.
  const std::shared_ptr<const Queues>& queues() const { return queues_; }
  bool needs_admission(const Pod& pod) const;
  /// Moves out those that need admission, with the rest of their gangs.
  std::vector<const Pod*> take_queued(std::vector<const Pod*>& pods) const;
  void forbid_preemption() { may_preempt_ = false; }

  std::vector<Decision> admit(std::span<const Pod* const> pods, std::span<const Pod* const> bystanders,
                              const Refusals& refusals, ClusterState& state, const Engine& engine);

 private:
  std::vector<Decision> decide(queue::Admissions& admissions, std::span<const Pod* const> pods);

  const Cluster& cluster_;
  std::shared_ptr<const Queues> queues_;
  std::optional<std::int64_t> now_;
  bool may_preempt_ = true;
  std::vector<std::pair<const Pod*, Symbol>> unlisted_flavors_;  ///< Most plays have only one pass.
  absl::flat_hash_map<const Pod*, Symbol> flavors_;
  /// Their workloads are no victims in this play, which therefore ends.
  absl::flat_hash_set<const Pod*> preemptors_;
};

}  // namespace berth::plan
