#pragma once

#include "host/live/binder.h"
#include "host/live/decider.h"
#include "host/live/evictor.h"
#include "host/live/queue.h"
#include "host/live/queue_admitter.h"
#include "host/live/reporter.h"
#include "host/live/stuck_gangs.h"
#include "host/live/volcano_status.h"

namespace berth::live {

struct SchedulerOptions {
  std::string identity;
  int most_writes = 64;
  /// How long a gang may be stuck half bound before its members are deleted, to start again. 0 for ever.
  Duration gang_timeout = 2min;
  /// If set, it is told the API server's rules before any pod is scheduled, and after an upgrade.
  std::function<void(Rules)> adopt_rules;
  QueueOptions queues;
};

/// One term as leader. It starts from the cache, and destroying it stops every write.
class Scheduler final : Cache::Observer, QueueAdmitter::Actor {
 public:
  struct Surroundings {
    kube::Loop& loop;
    Cache& cache;
    Decider& decider;
    Metrics& metrics;
    const SchedulerConfig& config;
    const SchedulerOptions& options;
    std::function<bool()> may_write;
    kube::Task suspect_watch;
  };

  explicit Scheduler(const Surroundings& around);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  /// Makes no more decisions.
  void wind_down() {
    is_winding_down_ = true;
    admitter_.stop();
  }
  bool has_unfinished_binds() const { return binder_.has_unfinished(); }
  bool has_unfinished_writes() const { return !writer_.is_idle(); }
  /// Since when no Binding, or no write at all, has gone through. Time::max() if all is well.
  Time failing_since() {
    return std::min(binder_.failing_since().value_or(Time::max()), writer_.failing_since().value_or(Time::max()));
  }
  std::size_t stuck_gangs() { return stuck_gangs_.count(); }
  std::size_t waiting(Queue::Place place) const { return queue_.size(place); }
  std::size_t waiting_for_admission() const { return admitter_.size(); }

 private:
  /// A pod, or a gang.
  using Unit = std::span<Choice>;

  void pod_is_pending(CachedPod& pod, bool is_redefined, Time received) override;
  void pod_stops_pending(CachedPod& pod, Symbol node) override;
  void handle_event(const ClusterEvent& event) override;
  void settled() override;

  bool start(Unit workload) override;
  bool gives_up_on(std::span<Pending* const> rest, const Failure& failure) override {
    return stuck_gangs_.release_if_stuck(rest, failure);
  }
  void report_wait(Pending& pod, const Failure& failure) override;
  void schedule_alone(Pending& pod) override { queue_.activate(pod); }
  void pass_ended() override;

  bool is_gang(const GangKey& key) const;
  void take_back(Pending& pod, const std::string& error);
  void plan_next_batch();
  void run_batch();
  /// Gives how many it could act on.
  std::size_t carry_out(std::span<Choice> choices);
  void place(Unit unit);
  FailurePtr failure_to_report(const Choice& choice) const;
  void fail(Pending& pod, const Failure& failure);

  Surroundings around_;
  Writer writer_;
  Reporter reporter_;
  PendingPods pending_;
  Queue queue_;
  Binder binder_;
  Evictor evictor_;
  StuckGangs stuck_gangs_;
  VolcanoStatus volcano_status_;
  QueueAdmitter admitter_;

  Hints hints_;
  absl::flat_hash_set<Symbol> eased_nodes_;
  std::size_t batch_limit_;
  std::optional<Time> batch_due_;
  kube::CancelHandle next_batch_;
  bool is_winding_down_ = false;
};

}  // namespace berth::live
