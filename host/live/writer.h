#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "host/kube/loop.h"
#include "host/live/failure_streak.h"
#include "host/live/metrics.h"

namespace berth::live {

struct Write {
  /// Called just before each try. Nothing if the write is no longer wanted.
  std::function<std::optional<kube::Request>()> make;
  /// True to try again after a pause.
  std::function<bool(const kube::Reply&)> answered;
  int failures = 0;
};

/// Every write but the Lease's goes through here. Destroying it drops those that wait, and hangs up on the rest.
class Writer {
 public:
  /// A lane moves only while those before it are empty.
  enum Lane : std::uint8_t { kDecisions, kStatuses, kEvents, kLaneCount };

  struct Options {
    int most_in_flight;
    std::function<bool()> may_write;
    kube::Task on_progress;
  };

  Writer(kube::Loop& loop, Metrics& metrics, Options options)
      : loop_(loop), metrics_(metrics), options_(std::move(options)), window_(options_.most_in_flight) {}

  void push(Lane lane, Write write);
  std::size_t waiting(Lane lane) const { return lanes_[lane].size(); }
  bool is_idle() const { return unfinished_ == decltype(unfinished_){}; }
  /// Only decisions count. A cluster works without statuses and events.
  std::optional<kube::Time> failing_since() { return failures_.since(unfinished_[kDecisions] > 0, loop_.now()); }

 private:
  void pump_soon();
  void pump();
  void send(Lane lane, Write write, kube::Request request);
  void adapt_to(const kube::Reply& reply);

  kube::Loop& loop_;
  Metrics& metrics_;
  Options options_;
  std::array<std::deque<Write>, kLaneCount> lanes_;
  std::array<int, kLaneCount> unfinished_{};
  std::map<std::uint64_t, kube::CancelHandle> handles_;  ///< Requests, and pauses before retries.
  std::uint64_t last_handle_ = 0;
  int in_flight_ = 0;
  double window_;
  kube::Time paused_until_;
  FailureStreak failures_;
  std::optional<kube::CancelHandle> pumping_;
};

}  // namespace berth::live
