#pragma once

#include <queue>

#include "host/queue/admitter.h"

namespace berth::queue {

/// A virtual clock over an Admitter. Workloads end when their time is up, and victims wait again.
class Clock {
 public:
  class Observer {
   public:
    /// kNever if it does not end.
    virtual std::int64_t duration_of(const QueuedWorkload& workload) { return workload.limit; }
    virtual void started(QueuedWorkload& workload) = 0;
    /// Gives whether it waits again.
    virtual bool evicted(QueuedWorkload& workload);
    /// The clock is done with it.
    virtual void ended(QueuedWorkload& /*workload*/) {}

   protected:
    ~Observer() = default;
  };

  Clock(Admitter& admitter, Observer& observer, std::int64_t now);

  std::int64_t now() const { return now_; }
  /// kNever if nothing that runs will end.
  std::int64_t next_end() const { return ends_.empty() ? kNever : ends_.top().time; }
  /// Ends what is due by then, which must not be past next_end().
  void advance_to(std::int64_t time);
  void admit();

 private:
  struct End {
    std::int64_t time;
    std::int64_t turn;
    QueuedWorkload* workload;

    bool operator>(const End& other) const { return std::tie(time, turn) > std::tie(other.time, other.turn); }
  };

  void schedule_end(QueuedWorkload& running);
  void drop_void_ends();

  Admitter& admitter_;
  Observer& observer_;
  std::int64_t now_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
};

}  // namespace berth::queue
