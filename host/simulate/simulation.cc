#include "host/simulate/simulation.h"

#include <absl/container/node_hash_map.h>

#include <numeric>

#include "host/base/find_in.h"
#include "host/model/requests.h"
#include "host/queue/admissions.h"
#include "host/queue/clock.h"
#include "host/simulate/job_pods.h"
#include "host/simulate/queue_names.h"

namespace berth::simulate {
namespace {

using queue::QueuedWorkload;

Size size_of_pods(std::span<const Pod* const> pods) {
  Size size;
  for (const Pod* each : pods) size += size_of(total_requests(each->spec(), RequestUse::kHeld));
  return size;
}

/// A cluster state with its queues.
struct QueuedCluster {
  QueuedCluster(const Cluster& cluster, const Solver& solver, bool is_strict)
      : state(cluster),
        admissions(*cluster.queues, state, solver,
                   {{queue::latest_time_in(cluster)}, {}, ClusterQueue{.is_strict = is_strict}}) {
    admissions.workloads.add_all_bound();
  }

  ClusterState state;
  queue::Admissions admissions;
};

class Simulator final : public queue::Clock::Observer {
 public:
  Simulator(std::vector<TraceJob> jobs, const Cluster& cluster, const Solver& solver, const SimulationOptions& options)
      : options_(options),
        real_(cluster, solver, options.is_strict),
        emptied_(cluster, solver, options.is_strict),
        admitter_(real_.admissions.admitter()),
        pods_(cluster, solver.config().profiles.front().scheduler_name),
        queues_(real_.admissions.tree, real_.admissions.workloads, options.name_space),
        result_{std::move(jobs)},
        arrivals_(result_.jobs.size()) {
    std::iota(arrivals_.begin(), arrivals_.end(), 0);
    std::ranges::stable_sort(arrivals_, {}, [this](std::size_t job) { return result_.jobs[job].submitted; });
    result_.outcomes.resize(result_.jobs.size());
    // Smaller times count from the cluster's present, and these are dates.
    constexpr std::int64_t kYear2001 = 1'000'000'000 * queue::kSecond;
    const std::int64_t first = arrivals_.empty() ? 0 : result_.jobs[arrivals_.front()].submitted;
    result_.begin = first >= kYear2001 ? first : 0;
    origin_ = real_.admissions.options.now - result_.begin;
    for (const NodePtr& node : cluster.nodes) result_.capacity += size_of(node->allocatable);
    empty_the_copy();
    take_workloads_of(cluster);
  }

  Simulation run() && {
    clock_.emplace(admitter_, *this, real_.admissions.options.now);
    for (std::int64_t time = clock_->now(); time != kNever; time = std::min(clock_->next_end(), next_arrival())) {
      clock_->advance_to(time);
      for (; next_arrival() == time; ++arrived_) submit(arrivals_[arrived_]);
      clock_->admit();
    }
    result_.end = now();
    queue::Waits waits(admitter_);
    for (queue::MemberId queue = 0; queue < real_.admissions.tree.queue_count(); ++queue)
      admitter_.backlog(queue).for_each([&](const QueuedWorkload& each) {
        if (JobOutcome* outcome = outcome_of(each)) outcome->failure = waits.why(each);
      });
    for (const auto& [number, run] : begun_before_) result_.other_runs.push_back(run);
    return std::move(result_);
  }

 private:
  struct TraceWorkload : QueuedWorkload {
    std::shared_ptr<const Pod> pod;
  };

  std::int64_t now() const { return clock_->now() - origin_; }
  std::int64_t next_arrival() const {
    return arrived_ < arrivals_.size() ? origin_ + result_.jobs[arrivals_[arrived_]].submitted : kNever;
  }

  /// Null for a workload that was running at the start.
  JobOutcome* outcome_of(const QueuedWorkload& workload) {
    if (workload.number >= first_trace_number_) return &result_.outcomes[workload.number - first_trace_number_];
    const std::size_t* job = find_in(cluster_jobs_, workload.number);
    return job != nullptr ? &result_.outcomes[*job] : nullptr;
  }
  const TraceJob& job_of(const JobOutcome& outcome) const { return result_.jobs[&outcome - result_.outcomes.data()]; }

  /// A job that does not fit there never will, and must not hold up a strict queue.
  void empty_the_copy() {
    queue::Admitter& admitter = emptied_.admissions.admitter();
    emptied_.admissions.submit();
    while (!admitter.admitted().by_deadline().empty())
      admitter.finish(*admitter.admitted().by_deadline().begin()->second, 0);
    hopeless_.emplace(admitter);
  }

  void take_workloads_of(const Cluster& cluster) {
    queue::Workloads& workloads = real_.admissions.workloads;
    for (const Pod* each : cluster.queue()) {
      if (is_simulated(*each, cluster)) workloads.add_pending(*each);
    }
    real_.admissions.submit();
    first_trace_number_ = workloads.count() + 1;
    const auto queue_of = [this](const QueuedWorkload& each) {
      return each.queue != queue::kNone ? real_.admissions.tree.member(each.queue).name : Symbol();
    };
    for (const auto& [deadline, each] : admitter_.admitted().by_deadline()) {
      std::vector<const Pod*> pods(each->placements.size());
      std::ranges::transform(each->placements, pods.begin(), &queue::Placement::pod);
      begun_before_[each->number] = {queue_of(*each), size_of_pods(pods), result_.begin, kNever};
    }
    const auto add_job = [&](const QueuedWorkload& each, const FailurePtr& failure) {
      result_.jobs.push_back({each.full_name(), result_.begin, each.limit, each.limit, size_of_pods(each.pods),
                              next_id(each.pods), each.priority, queue_of(each)});
      result_.outcomes.push_back({.failure = failure});
    };
    for (const QueuedWorkload* each : workloads.waiting()) emptied_.admissions.admitter().placer().expect(*each);
    for (const QueuedWorkload* each : workloads.waiting()) {
      const FailurePtr failure = hopeless_->own_lack(*each);
      cluster_jobs_[each->number] = result_.jobs.size();
      add_job(*each, failure);
      if (failure && each->queue != queue::kNone) admitter_.withdraw(*each);
    }
    for (const queue::Workloads::Rest& each : workloads.rests()) {
      if (each.pending->decisions.empty() || !queue::Placer::is_whole(each.pending->decisions))
        add_job(*each.pending, not_modelled("it is running, and the pods that it lacks do not fit now"));
    }
  }

  /// Encodes the jobs that come next, together, and frees what the past ones needed.
  void prepare_arrivals() {
    constexpr std::size_t kFewest = 8192;
    queue::Workloads& workloads = real_.admissions.workloads;
    queue::Placer& placer_of_copy = emptied_.admissions.admitter().placer();
    admitter_.forget_finished();
    placer_of_copy.reset();
    hopeless_.emplace(emptied_.admissions.admitter());
    workloads.forget_unused_demands();
    pods_.forget_unused();
    for (const std::size_t end = std::min(arrivals_.size(), prepared_ + std::max(kFewest, active_.size()));
         prepared_ < end; ++prepared_) {
      const QueuedWorkload* made = make_workload(arrivals_[prepared_]);
      if (made == nullptr) continue;
      admitter_.placer().expect(*made);
      placer_of_copy.expect(*made);
    }
  }

  const QueuedWorkload* make_workload(std::size_t index) {
    TraceJob& job = result_.jobs[index];
    const auto& [name_space, queue] = queues_[job.queue];
    if (const FailurePtr* why = std::get_if<FailurePtr>(&queue)) {
      result_.outcomes[index].failure = *why;
      return nullptr;
    }
    TraceWorkload& made = active_[index];
    job.pods = pods_.count_for(job);
    made.pod = pods_.pod_for(job.size, job.pods, name_space);
    made.name = job.name;
    made.queue = std::get<queue::MemberId>(queue);
    made.priority = job.priority;
    made.created = origin_ + job.submitted;
    made.limit = job.limit;
    made.number = first_trace_number_ + static_cast<std::int64_t>(index);
    made.pods.assign(job.pods, made.pod.get());
    real_.admissions.workloads.set_demand(made);
    return &made;
  }

  void submit(std::size_t job) {
    if (arrived_ == prepared_) prepare_arrivals();
    const auto workload = active_.find(job);
    if (workload == active_.end()) return;
    result_.outcomes[job].failure = hopeless_->own_lack(workload->second);
    result_.outcomes[job].failure ? active_.erase(workload) : admitter_.add_waiting(workload->second);
  }

  std::int64_t duration_of(const QueuedWorkload& workload) override {
    const JobOutcome* outcome = outcome_of(workload);
    return outcome != nullptr ? std::min(job_of(*outcome).duration, workload.limit) : workload.limit;
  }

  void started(QueuedWorkload& workload) override {
    workload.decisions = {};
    if (JobOutcome* outcome = outcome_of(workload)) {
      outcome->started = now();
    } else {
      Run& run = begun_before_.at(workload.number);
      result_.other_runs.push_back(std::exchange(run, {run.queue, run.size, now(), kNever}));
    }
    constexpr std::size_t kStartsBetweenReports = 1024;
    if (++starts_ % kStartsBetweenReports == 0 && options_.on_progress)
      options_.on_progress(std::min(1.0, static_cast<double>(starts_) / static_cast<double>(result_.jobs.size())));
  }

  bool evicted(QueuedWorkload& workload) override {
    const bool waits_again = workload.number >= first_trace_number_ || Observer::evicted(workload);
    if (JobOutcome* outcome = outcome_of(workload)) {
      result_.other_runs.push_back(
          {job_of(*outcome).queue, job_of(*outcome).size, std::exchange(outcome->started, kNever), now()});
      ++outcome->evictions;
      if (!waits_again) outcome->failure = make_failure(Outcome::kLost, "lost: it has no controller to make it again");
    } else {
      begun_before_.at(workload.number).end = now();
    }
    return waits_again;
  }

  void ended(QueuedWorkload& workload) override {
    JobOutcome* outcome = outcome_of(workload);
    (outcome != nullptr ? outcome->ended : begun_before_.at(workload.number).end) = now();
    if (workload.number >= first_trace_number_) active_.erase(workload.number - first_trace_number_);
  }

  const SimulationOptions& options_;
  QueuedCluster real_;
  QueuedCluster emptied_;
  queue::Admitter& admitter_;
  std::optional<queue::Waits> hopeless_;
  std::optional<queue::Clock> clock_;
  JobPods pods_;
  QueueNames queues_;

  Simulation result_;
  std::vector<std::size_t> arrivals_;  ///< The trace's jobs, in the order of time.
  std::size_t prepared_ = 0;
  std::size_t arrived_ = 0;
  std::size_t starts_ = 0;
  std::int64_t origin_ = 0;  ///< The trace's time 0, on the queues' clock.

  std::int64_t first_trace_number_ = 0;
  absl::node_hash_map<std::size_t, TraceWorkload> active_;
  absl::flat_hash_map<std::int64_t, std::size_t> cluster_jobs_;
  absl::btree_map<std::int64_t, Run> begun_before_;
};

}  // namespace

bool is_simulated(const Pod& pod, const Cluster& cluster) {
  const queue::Membership membership = queue::membership_of(pod, *cluster.queues);
  return membership.is_queued() && cluster.queues->are_enforced ? queue::needs_admission(pod, *cluster.queues)
                                                                : queue::is_a_job(pod, membership);
}

Simulation simulate(std::vector<TraceJob> jobs, const Cluster& cluster, const Solver& solver,
                    const SimulationOptions& options) {
  return Simulator(std::move(jobs), cluster, solver, options).run();
}

}  // namespace berth::simulate
