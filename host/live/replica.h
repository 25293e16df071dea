#pragma once

#include <atomic>
#include <optional>

#include "host/kube/elector.h"
#include "host/live/dry_run.h"
#include "host/live/informers.h"
#include "host/live/scheduler.h"
#include "host/live/server_version.h"

namespace berth::live {

/// Each has a thread, so that a long batch holds up neither the watches nor the Lease.
struct Loops {
  kube::Loop& watching;
  kube::Loop& leasing;
  kube::Loop& scheduling;
};

/// One running berth. It keeps its cache warm at all times, and schedules while it holds the Lease.
/// Make it before the loops run, and destroy it after they have stopped.
class Replica {
 public:
  /// With `dry_run`, it only compares.
  Replica(const Loops& loops, const SchedulerConfig& config, SchedulerOptions options, Decider& decider,
          Metrics& metrics, DryRun::Print dry_run = {});

  // From any thread.
  /// Finishes the binds that are under way, and releases the Lease.
  void stop(const kube::Task& done);
  /// Why it may not lead, if there is a reason.
  std::string_view unfitness(Time now) const;
  bool is_ready(Time now) const { return is_ready_ && unfitness(now).empty(); }
  /// A restart may help one that has lost its sight, but not one that has never had any.
  bool is_alive(Time now) const { return now - last_progress() < 5min && !(is_ready_ && is_blind(now)); }

 private:
  /// With the elector's round and its pause, the Lease is free within 45 s.
  static constexpr Duration kPatience = 35s;

  bool is_blind(Time now) const { return now - informers_.last_heard() > kPatience; }
  Time last_progress() const;
  void take_events(WatchEvents events);
  void take_leadership(bool leads, const std::string& trouble);
  void begin_work_if_due();
  void take_version(std::int32_t minor);
  void relist_pods();
  void beat();
  void finish(Time began, const kube::Task& done);

  Loops loops_;
  const SchedulerConfig& config_;
  SchedulerOptions options_;
  Decider& decider_;
  Metrics& metrics_;
  DryRun::Print print_;
  Informers informers_;
  std::optional<kube::Elector> elector_;

  Cache cache_;
  std::optional<Scheduler> scheduler_;
  std::optional<DryRun> dry_run_;
  VersionQuery version_query_{loops_.scheduling, [this](std::int32_t minor) { take_version(minor); }};
  kube::CancelHandle next_version_query_;
  bool knows_rules_ = !options_.adopt_rules;
  bool has_started_informers_ = false;
  bool is_relisting_ = false;
  bool is_stopping_ = false;
  std::optional<Time> leading_since_;
  std::optional<Time> pods_listed_;
  std::optional<Time> claims_listed_;
  Time pods_heard_of_;
  std::string last_trouble_;
  kube::CancelHandle beating_;
  kube::CancelHandle finishing_;

  std::atomic<bool> is_ready_ = false;
  std::atomic<Time> last_beat_;
  std::atomic<Time> cannot_bind_until_{};
};

}  // namespace berth::live
