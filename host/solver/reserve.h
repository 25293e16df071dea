#pragma once

#include "host/rules/gang.h"
#include "host/solver/filters/diagnosis.h"
#include "host/solver/filters/host_filters.h"
#include "host/solver/gang_domains.h"
#include "host/solver/match/batcher.h"
#include "host/solver/match/lone_search.h"
#include "host/solver/preemption/nominations.h"
#include "host/solver/preemption/preemptor.h"

namespace berth {

/// The sequential stage: each pod takes its best node, and the next one sees it there.
class Reserve final : public GangTarget {
 public:
  Reserve(std::span<const Pod* const> pods, const EncodedQueue& queue, ClusterState& state,
          const SchedulerConfig& config, const HostKernels& host, const SolverOptions& options,
          const Batcher::Options& batching);

  Decision attempt(std::int32_t position, const AttemptLimits& terms) override;
  /// Out of turn, and for another pod than the one that is judged. So many of its like come next, itself included.
  Decision attempt_as(std::int32_t position, const Pod& pod, std::int32_t alike, const AttemptLimits& terms);
  void begin_trial() override;
  void roll_back() override;
  void keep() override;
  std::vector<GangMember> members_of(const Gang& gang) const override { return state_.members_of(gang); }
  Quantity::Thousandths total_free(Symbol resource) const override;
  std::vector<GangDomain> domains(Symbol key, std::int32_t position) override {
    return gang_domains_.list(key, context_.queue[position].shape);
  }
  std::int64_t most_that_fit(std::int32_t position, const AttemptLimits& limits) override {
    return gang_domains_.most_that_fit(limits, pods_[position]->pod_template->priority);
  }
  std::int32_t lowest_priority() const override { return state_.lowest_priority(); }

  double seconds_matching() const { return batcher_.seconds(); }
  const ReserveContext& context() const { return context_; }

 private:
  using Question = std::tuple<ShapeId, TopologyRulesId, std::int32_t, bool>;
  using Preemption = std::variant<Preemptor::Choice, NoPreemption>;

  /// Why the pod fails, if that is known without trying.
  const FailurePtr* known_failure(std::int32_t position) const;
  Decision decide(std::int32_t position, const Pod& placed, const Source& source, const AttemptLimits& terms);
  Decision decide_ordinary(Attempt& attempt, const Source& source);
  Decision decide_with_host_filters(Attempt& attempt, const Source& source, const AttemptLimits& terms);
  NodeId find_filtered_node(Attempt& attempt, const Source& source);
  void run_host_filters(Attempt& attempt);
  /// True if they have freed something, and the pod is to be tried again.
  bool run_post_filters(const Attempt& attempt);
  Preemption find_victims(const Attempt& attempt, bool may_preempt);
  Decision carry_out(const Attempt& attempt, const Preemption& found);
  std::optional<NoPreemption::Cause> reason_not_to_preempt(const Attempt& attempt) const;
  Decision place(const Attempt& attempt, NodeId node, std::span<const PodId> victims = {});

  std::span<const Pod* const> pods_;
  ClusterState& state_;

  ReserveContext context_;
  Batcher batcher_;
  TopologyScorer topology_scorer_;
  LoneSearch lone_search_{context_};
  HostFilters host_filters_;
  NodeRejections rejected_;
  Reservations chosen_;  ///< In the attempt under way.
  Nominations nominations_;
  Diagnosis diagnosis_;
  Preemptor preemptor_;
  std::vector<std::size_t> trials_;  ///< The nominations' mark at the start of each.

  /// Like pods fail alike until something changes.
  absl::flat_hash_map<Question, FailurePtr> failures_;
  std::size_t failed_at_ = 0;  ///< The journal's end then.
  GangDomains gang_domains_{context_, state_};
};

}  // namespace berth
