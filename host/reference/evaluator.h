// The plain evaluator: every rule on every node, straight from the model. It is slow, and shares
// nothing with the solver but the rules themselves, so the two hold each other to account.
#pragma once

#include <deque>

#include "host/reference/attempt.h"
#include "host/rules/messages.h"
#include "host/rules/ordinal_order.h"
#include "host/rules/victims.h"

namespace berth::reference {

struct Evaluation {
  Decision decision;
  std::optional<ScoreTable> scores;  ///< If two or more nodes were feasible.
  Rejections rejections;             ///< Of the other nodes, if some were feasible.
};

class Evaluator final : private GangTarget {
 public:
  Evaluator(const Cluster& cluster, const SchedulerConfig& config) : Evaluator(cluster, config, cluster.queue()) {}
  /// For only some of the cluster's pending pods.
  Evaluator(const Cluster& cluster, const SchedulerConfig& config, std::span<const Pod* const> queue);

  /// Decides for the next of the cluster's pending pods, in the solver's order.
  Evaluation next();
  /// Takes another's word for the next pods, and tells for how many. It stops at a gang that they do not cover whole.
  std::size_t accept(std::span<const Decision> decisions);

  /// Null unless the pod is stopped before any node is filtered.
  FailurePtr refusal(const Pod& pod) const;

  struct Survey {
    std::vector<Objections> objections;  ///< For each of the snapshot's nodes.
    std::optional<ScoreTable> scores;
  };
  /// Judges every node for a pod by itself, and places nothing. Throws AttemptError.
  Survey survey(const Pod& pod) const;
  const Snapshot& snapshot() const { return snapshot_; }

 private:
  using Preemption = std::variant<Eviction, NoPreemption>;

  Decision attempt(std::int32_t position, const AttemptLimits& terms) override;
  void begin_trial() override { saved_.push_back(snapshot_); }
  void roll_back() override;
  void keep() override { saved_.pop_back(); }
  std::vector<GangMember> members_of(const Gang& gang) const override;
  Quantity::Thousandths total_free(Symbol resource) const override;
  std::vector<GangDomain> domains(Symbol key, std::int32_t position) override;
  std::int64_t most_that_fit(std::int32_t /*position*/, const AttemptLimits& /*limits*/) override { return INT32_MAX; }
  std::int32_t lowest_priority() const override { return INT32_MIN; }

  Evaluation schedule(const Pod& pod, const AttemptLimits& terms);
  std::optional<Evaluation> find_node(const Pod& pod, Attempt& attempt, std::vector<Objections>& objections);
  NodeInfos find_feasible(const Pod& pod, Attempt& attempt, const NodeInfos& among,
                          std::vector<Objections>& objections) const;
  Evaluation choose(const Pod& pod, const Attempt& attempt, const NodeInfos& feasible) const;
  void raise_first_error(const Attempt& attempt, const std::vector<Objections>& objections) const;
  /// DynamicResources' PostFilter. True if the pod is to be tried again.
  bool free_a_claim(const Attempt& attempt, const std::vector<Objections>& objections);
  Preemption find_victims(const Pod& pod, Attempt& attempt, const std::vector<Objections>& objections,
                          bool may_preempt) const;
  Decision carry_out(const Pod& pod, const Preemption& found, const Rejections& rejections);
  void evict(const Pod& victim, Symbol node);
  Decision place(const Pod& pod, Symbol node, std::span<const GangMember> victims = {});

  const SchedulerConfig& config_;
  Snapshot snapshot_;
  std::vector<Snapshot> saved_;
  GangOrder order_;
  OrdinalOrder ordinals_;
  std::int32_t position_ = 0;
  std::size_t turn_ = 0;
  std::map<const Pod*, Evaluation> last_details_;
  std::deque<Decision> decided_;
};

}  // namespace berth::reference
