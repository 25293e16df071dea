#include "host/live/replica.h"

#include <spdlog/spdlog.h>

#include "host/live/resources.h"
#include "host/manifest/load.h"

namespace berth::live {

Replica::Replica(const Loops& loops, const SchedulerConfig& config, SchedulerOptions options, Decider& decider,
                 Metrics& metrics, DryRun::Print dry_run)
    : loops_(loops),
      config_(config),
      options_(std::move(options)),
      decider_(decider),
      metrics_(metrics),
      print_(std::move(dry_run)),
      informers_(loops.watching, what_to_keep(config), options_.queues,
                 [this](WatchEvents events) {
                   // A task must be copyable, and news is not.
                   loops_.scheduling.post([this, shared = std::make_shared<WatchEvents>(std::move(events))] {
                     take_events(std::move(*shared));
                   });
                 }),
      last_beat_(loops.scheduling.now()) {
  loops.scheduling.post([this] { beat(); });
  if (options_.adopt_rules) loops.scheduling.post([this] { version_query_.ask(); });
  if (print_ || !config.live.elects_leader) {
    loops.scheduling.post([this] { take_leadership(true, ""); });
    return;
  }
  elector_.emplace(
      loops.leasing, config.live.lease, options_.identity, [this] { return unfitness(loops_.leasing.now()); },
      [this](bool leads, const std::string& trouble) {
        loops_.scheduling.post([this, leads, trouble] { take_leadership(leads, trouble); });
      });
  loops.leasing.post([this] { elector_->campaign(); });
}

std::string_view Replica::unfitness(Time now) const {
  if (is_blind(now)) return "the API server has shown nothing for too long";
  if (now < cannot_bind_until_.load()) return "no binding has gone through for too long";
  return now - last_progress() > kPatience ? "the scheduling loop stands still" : "";
}

/// A gang is one batch, however long its extenders take.
Time Replica::last_progress() const {
  return std::max(last_beat_.load(), config_.extender_calls ? config_.extender_calls->last_call_ended.load() : Time());
}

void Replica::take_leadership(bool leads, const std::string& trouble) {
  const LeaseTerms& lease = config_.live.lease;
  if (std::exchange(last_trouble_, trouble) != trouble && !trouble.empty())
    spdlog::warn("Lease {}/{}: {}", lease.name_space, lease.name, trouble);
  if (elector_) metrics_.set_leading(lease.name, leads);
  if (leads && !leading_since_) {
    if (elector_) spdlog::info("leading, as {}", options_.identity);
    leading_since_ = loops_.scheduling.now();
    // The watch may not have shown the last leader's last binds and allocations yet.
    if (has_started_informers_) relist_pods();
  } else if (!leads && leading_since_) {
    spdlog::warn("no longer leading");
    leading_since_.reset();
    scheduler_.reset();
  }
  // Only after the first round, so that a replica which wins it need not list twice.
  if (!std::exchange(has_started_informers_, true)) loops_.watching.post([this] { informers_.start(); });
}

void Replica::take_version(std::int32_t minor) {
  next_version_query_ = loops_.scheduling.after(10min, [this] { version_query_.ask(); });
  const Rules rules = minor > 0 ? Rules::nearest_to(minor) : config_.rules();
  if (std::exchange(knows_rules_, true) && rules == config_.rules()) return;
  spdlog::info("using the rules of Kubernetes {}{}", rules.name(), minor > 0 ? "" : ", as the server names no version");
  options_.adopt_rules(rules);
  begin_work_if_due();
}

void Replica::relist_pods() {
  pods_heard_of_ = loops_.scheduling.now();
  is_relisting_ = true;
  loops_.watching.post([this] { informers_.relist_pods(); });
}

void Replica::take_events(WatchEvents events) {
  if (events.resource == &resources::kPods) {
    pods_heard_of_ = events.received;
    if (events.listed) pods_listed_ = events.listed;
    is_relisting_ &= !events.listed;
  }
  if (events.resource == &resources::kResourceClaims && (events.listed || events.is_unavailable))
    claims_listed_ = events.listed.value_or(loops_.scheduling.now());
  cache_.apply(std::move(events));
  begin_work_if_due();
}

void Replica::begin_work_if_due() {
  if (!cache_.is_synced(options_.queues.admits) || !knows_rules_ || is_stopping_) return;
  if (!is_ready_) {
    spdlog::info("in sync, with {} nodes and {} pods", cache_.state(true).nodes().node_count(), cache_.pods().size());
    is_ready_ = true;
  }
  if (scheduler_ || dry_run_ || !leading_since_ || std::min(pods_listed_, claims_listed_) < leading_since_) return;
  if (print_) {
    dry_run_.emplace(cache_, decider_, metrics_, print_);
    return;
  }
  spdlog::info("scheduling");
  const auto may_write = [this] { return !elector_ || elector_->leads(loops_.scheduling.now()); };
  // A watch from a version that a restored etcd has not reached stays open and silent.
  const auto suspect_watch = [this] {
    if (!is_relisting_ && loops_.scheduling.now() - pods_heard_of_ >= 25s) relist_pods();
  };
  scheduler_.emplace(Scheduler::Surroundings{loops_.scheduling, cache_, decider_, metrics_, config_, options_,
                                             may_write, suspect_watch});
}

void Replica::beat() {
  last_beat_ = loops_.scheduling.now();
  constexpr std::array<std::string_view, Queue::kPlaceCount> kNames{"active", "backoff", "unschedulable", "gated"};
  for (std::size_t place = 0; place < kNames.size(); ++place) {
    metrics_.set_waiting(kNames[place], scheduler_ ? scheduler_->waiting(static_cast<Queue::Place>(place)) : 0);
  }
  if (options_.queues.admits) metrics_.set_waiting("admission", scheduler_ ? scheduler_->waiting_for_admission() : 0);
  if (options_.queues.admits && !scheduler_) metrics_.set_queues({});
  metrics_.set_stuck_gangs(scheduler_ ? scheduler_->stuck_gangs() : 0);
  // Only leading shows whether binds work again, so it leaves the Lease to a standby for a while, and then tries.
  const Time now = loops_.scheduling.now();
  if (scheduler_ && scheduler_->failing_since() < now - kPatience)
    cannot_bind_until_ = now + (elector_ ? 2 * config_.live.lease.duration : 2s);
  // So that a standby's state is fresh too, and a rebuild seldom falls on a pod.
  if (is_ready_) cache_.state(false);
  beating_ = loops_.scheduling.after(1s, [this] { beat(); });
}

void Replica::stop(const kube::Task& done) {
  loops_.scheduling.post([this, done] {
    is_stopping_ = true;
    is_ready_ = false;
    if (scheduler_) scheduler_->wind_down();
    finish(loops_.scheduling.now(), done);
  });
}

void Replica::finish(Time began, const kube::Task& done) {
  const Duration waited = loops_.scheduling.now() - began;
  const bool has_binds_out = scheduler_ && scheduler_->has_unfinished_binds();
  // Within a pod's usual grace period of 30 s. Events are worth only a short wait.
  if ((has_binds_out && waited < 20s) || (scheduler_ && scheduler_->has_unfinished_writes() && waited < 3s)) {
    finishing_ = loops_.scheduling.after(20ms, [this, began, done] { finish(began, done); });
    return;
  }
  scheduler_.reset();
  dry_run_.reset();
  if (has_binds_out) spdlog::warn("some binds may yet land, so the Lease is left to expire");
  if (has_binds_out || !elector_) return done();
  loops_.leasing.post([this, done] { elector_->release(done); });
}

}  // namespace berth::live
