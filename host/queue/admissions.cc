#include "host/queue/admissions.h"

#include <absl/time/time.h>
#include <fmt/format.h>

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

void add_placed(QueuedWorkload& started, const QuotaTree& tree, std::vector<Decision>& decisions) {
  const Demand& demand = *started.demand;
  absl::flat_hash_map<const Pod*, std::int32_t> sets;  // A gang's members may have changed places.
  for (std::size_t index = 0; index < demand.pod_sets.size(); ++index)
    sets[started.pods[index]] = demand.pod_sets[index];

  std::shared_ptr<const Reservations> shared;
  for (Decision& made : started.decisions) {
    Decision& each = decisions.emplace_back(std::move(made));
    if (each.failure) continue;
    if (!shared || !sets.empty()) {
      const Flavors flavors = flavors_of_set(sets.empty() ? 0 : sets[each.pod], demand, started.assignment);
      shared = std::make_shared<const Reservations>(
          Reservations{.cluster_queue = tree.member(started.queue).name, .flavors = join_names(flavors)});
    }
    const bool has_victims = &made == started.decisions.data() && !started.victims.empty();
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
  const std::string opening = fmt::format("promised a start {}; now ", when);
  promised.cause_size = opening.size() + failure.cause_begin + failure.cause().size();
  promised.cause_begin = 0;
  if (start != kNever) promised.promised_seconds = (start - options.now + kSecond - 1) / kSecond;
  promised.message.insert(0, opening);
  return std::make_shared<const Failure>(std::move(promised));
}

}  // namespace

std::vector<Decision> Admissions::decide() {
  workloads.submit(admitter);
  std::vector<QueuedWorkload*> nominated;
  std::ranges::copy_if(workloads.waiting(), std::back_inserter(nominated), [](const QueuedWorkload* each) {
    return each->queue != kNone && !each->pods.front()->nominated.empty();
  });
  started = admitter.admit(options.now, nominated);

  Waits waits(admitter);
  std::vector<Decision> decisions;
  for (const Workloads::Rest& each : workloads.rests()) {
    QueuedWorkload& rest = *each.pending;
    rest.decisions.empty() ? add_waiting(rest, waits.lack_of_quota(rest), decisions)
                           : add_placed(rest, tree, decisions);
  }
  for (QueuedWorkload* each : started) add_placed(*each, tree, decisions);
  for (const QueuedWorkload* each : workloads.waiting()) {
    if (each->admitted != kNever) continue;
    const FailurePtr why = waits.why(*each);
    const Promises::Promise* promise = admitter.promises().in_queue(each->queue);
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
