#pragma once

#include "host/live/decider.h"
#include "host/live/kept_promises.h"
#include "host/live/metrics.h"
#include "host/live/pending.h"
#include "host/live/time_limits.h"

namespace berth::live {

/// Holds the pods that are in Kueue's queues, and admits their workloads. Each pass counts the usage from the cache
/// alone, so a new leader goes on as the old one would have.
class QueueAdmitter {
 public:
  /// The scheduler, which carries decisions out.
  class Actor {
   public:
    /// Each takes the pods of one workload, and gives whether they are now the scheduler's to look after.
    virtual bool start(std::span<Choice> workload) = 0;
    virtual bool gives_up_on(std::span<Pending* const> rest, const Failure& failure) = 0;
    virtual void report_wait(Pending& pod, const Failure& failure) = 0;
    /// Its owner has come, and is in no queue.
    virtual void schedule_alone(Pending& pod) = 0;
    virtual void pass_ended() = 0;

   protected:
    ~Actor() = default;
  };

  struct Surroundings {
    kube::Loop& loop;
    Cache& cache;
    Decider& decider;
    Writer& writer;
    Metrics& metrics;
    const PendingPods& pending;
    const QueueOptions& options;
    Actor& actor;
  };

  explicit QueueAdmitter(const Surroundings& around) : around_(around), time_limits_(around.cache, around.writer) {}

  /// True if the pod is in a queue, or may be.
  bool take(Pending& pod);
  void forget(const Pending& pod) { held_.erase(pod.arrival); }
  /// Something may have changed.
  void review_soon();
  void stop();
  std::size_t size() const { return held_.size(); }

 private:
  struct Held {
    Pending* pod;
    FailurePtr reported;
    Time reported_at;
  };
  /// One workload's choices.
  struct Unit {
    std::vector<Choice> choices;
    bool is_rest = false;
  };

  const Queues& queues() { return around_.cache.queues(around_.options); }
  void review_at(Time due);
  void review();
  std::vector<const Pod*> sort_out_held();
  std::vector<Unit> decide(std::vector<const Pod*> pods);
  std::vector<const Pod*> book_nominees(ClusterState& state, std::vector<const Pod*>& pods);
  queue::Workloads::PodNotes notes_on(const Pod& pod);
  void carry_out(Unit& unit);
  void report(Held& held, const FailurePtr& failure);

  Surroundings around_;
  TimeLimits time_limits_;
  KeptPromises promises_;
  std::map<std::uint64_t, Held> held_;  ///< By arrival.
  Time last_pass_;
  Duration pause_{};
  std::optional<Time> due_;
  kube::CancelHandle timer_;
  bool is_stopped_ = false;
};

}  // namespace berth::live
