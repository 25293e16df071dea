#include "host/queue/admissions.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include "host/queue/place_together.h"
#include "host/rules/pre_filter.h"

namespace berth::queue {
namespace {

void add_victims(const QueuedWorkload& started, Decision& decision, Reservations& reserved) {
  for (const QueuedWorkload* victim : started.victims)
    std::ranges::transform(victim->placements, std::back_inserter(reserved.requeued), &Placement::pod);
  std::ranges::sort(reserved.requeued, goes_first_by_name);
  decision.victims.insert(decision.victims.end(), reserved.requeued.begin(), reserved.requeued.end());
  std::ranges::sort(decision.victims, goes_first_by_name);
}

using SharedReservations = absl::flat_hash_map<std::pair<MemberId, Flavors>, std::shared_ptr<const Reservations>>;

void add_placed(QueuedWorkload& started, const QuotaTree& tree, SharedReservations& all_shared,
                std::vector<Decision>& decisions) {
  const Demand& demand = *started.demand;
  absl::flat_hash_map<const Pod*, std::int32_t> sets;  // A gang's members may have changed places.
  for (std::size_t index = 0; index < demand.pod_sets.size(); ++index)
    sets[started.pods[index]] = demand.pod_sets[index];

  std::shared_ptr<const Reservations> shared;
  for (Decision& made : started.decisions) {
    const bool has_victims = &made == started.decisions.data() && !started.victims.empty();
    Decision& each = decisions.emplace_back(std::move(made));
    if (each.failure) continue;
    if (!shared || !sets.empty()) {
      const Flavors flavors = flavors_of_set(sets.empty() ? 0 : sets[each.pod], demand, started.assignment);
      std::shared_ptr<const Reservations>& known = all_shared[{started.queue, flavors}];
      if (!known)
        known = std::make_shared<const Reservations>(
            Reservations{.cluster_queue = tree.member(started.queue).name, .flavors = join_names(flavors)});
      shared = known;
    }
    if (!each.reserved && !has_victims) {
      each.reserved = shared;
      continue;
    }
    Reservations own = each.reserved ? *each.reserved : Reservations{};
    own.cluster_queue = shared->cluster_queue;
    own.flavors = shared->flavors;
    if (has_victims) add_victims(started, each, own);
    each.reserved = std::make_shared<const Reservations>(std::move(own));
  }
}

/// A pod that was never made, or is gated, has a reason of its own.
void add_waiting(const QueuedWorkload& waiting, const FailurePtr& why, std::vector<Decision>& decisions) {
  for (const Pod* pod : waiting.pods) {
    const FailurePtr& own = pod->pod_template->refusal;
    decisions.push_back({pod, {}, own ? own : pod->spec().gated ? gated_failure() : why});
  }
}

FailurePtr with_promise(const Failure& failure, std::int64_t start, const Admissions::Options& options) {
  const std::string when =
      start == kNever   ? "once the workloads in its way have ended, which have no time limit"
      : options.is_live ? absl::FormatTime("by %Y-%m-%dT%H:%M:%SZ", absl::FromUnixMillis(start), absl::UTCTimeZone())
                        : "in " + describe_span(start - options.now);
  Failure promised = failure;
  const std::string opening = fmt::format("promised a start {}; meanwhile: ", when);
  promised.cause_size = opening.size() + failure.cause_begin + failure.cause().size();
  promised.cause_begin = 0;
  if (start != kNever) promised.promised_seconds = (start - options.now + kSecond - 1) / kSecond;
  promised.message.insert(0, opening);
  return std::make_shared<const Failure>(std::move(promised));
}

}  // namespace

void Admissions::renew_admitter() {
  admitter_ = std::make_unique<Admitter>(tree, around_, options.now);
  if (!options.may_preempt) admitter_->forbid_preemption();
}

void Admissions::submit() {
  workloads.prepare();
  give_workloads();
  complete_running();
}

void Admissions::give_workloads() {
  workloads.give_to(admitter());
  for (const QueuedWorkload* each : workloads.waiting()) admitter().placer().expect(*each);
}

void Admissions::complete_running() {
  for (const Workloads::Rest& each : workloads.rests()) admitter().placer().expect(*each.pending);
  for (const Workloads::Rest& each : workloads.rests())
    admitter().complete(*each.running, *each.pending, each.needs_quota);
}

/// As Kueue and then a scheduler would: by quota alone, and then by priority and age. Where the nodes hold them all,
/// the queues so change no pod's node, and the solver sees the pods of one workload together, which is many times as
/// quick.
bool Admissions::start_all_that_have_quota() {
  admitter().assume_room();
  give_workloads();
  started = admitter().admit(options.now);
  admitter().placer().reset();
  if (!admitter().has_wanted_victims()) {
    // By their ranks' values, since the workloads are far apart in memory.
    std::vector<std::pair<QueuedWorkload::Rank, QueuedWorkload*>> ranked(started.size());
    std::ranges::transform(started, ranked.begin(), [](QueuedWorkload* each) { return std::pair(each->rank(), each); });
    std::ranges::sort(ranked);
    std::ranges::transform(ranked, started.begin(), [](const auto& each) { return each.second; });
    if (place_together(started, around_)) {
      for (const QueuedWorkload* each : workloads.waiting()) {
        if (each->admitted == kNever) admitter().placer().expect(*each);
      }
      return true;
    }
  }
  renew_admitter();
  return false;
}

std::vector<Decision> Admissions::decide(const std::function<void()>& adopt_promises) {
  workloads.prepare();
  if (!workloads.rests().empty()) {
    workloads.give_to(admitter());
    complete_running();
    renew_admitter();
  }
  std::vector<QueuedWorkload*> nominated;
  std::ranges::copy_if(workloads.waiting(), std::back_inserter(nominated), [](const QueuedWorkload* each) {
    return each->queue != kNone && !each->pods.front()->nominated.empty();
  });
  if (tree.objects().backfill || !nominated.empty() || !start_all_that_have_quota()) {
    give_workloads();
    adopt_promises();
    started = admitter().admit(options.now, nominated);
  }

  Waits waits(admitter());
  SharedReservations shared;
  std::vector<Decision> decisions;
  for (const Workloads::Rest& each : workloads.rests()) {
    QueuedWorkload& rest = *each.pending;
    rest.decisions.empty() ? add_waiting(rest, waits.lack_of_quota(rest), decisions)
                           : add_placed(rest, tree, shared, decisions);
  }
  for (QueuedWorkload* each : started) add_placed(*each, tree, shared, decisions);
  for (const QueuedWorkload* each : workloads.waiting()) {
    if (each->admitted != kNever) continue;
    const FailurePtr why = waits.why(*each);
    const Promises::Promise* promise = admitter().promises().in_queue(each->queue);
    add_waiting(*each, promise != nullptr && promise->head == each ? with_promise(*why, promise->start, options) : why,
                decisions);
  }
  return decisions;
}

std::int64_t latest_time_in(const Cluster& cluster) {
  std::int64_t latest = 0;
  const auto note = [&](std::int64_t time) { latest = time != kNeverCreated ? std::max(latest, time) : latest; };
  for (const Pod& each : cluster.pods) {
    note(each.created);
    note(each.started);
  }
  for (const Workload& each : cluster.workloads) note(each.created);
  for (const auto& [owner, each] : cluster.queues->workloads) {
    note(each.created);
    note(each.admitted);
  }
  return from_seconds(latest);
}

}  // namespace berth::queue
