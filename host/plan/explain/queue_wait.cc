#include "host/plan/explain/queue_wait.h"

#include "host/queue/admissions.h"
#include "host/queue/assignments.h"
#include "host/queue/clock.h"

namespace berth::plan {
namespace {

using queue::QueuedWorkload;

QuotaShortage describe(const queue::Shortage& shortage, const queue::Admissions& admissions) {
  QuotaShortage described{shortage.flavor, shortage.resource, shortage.wanted, shortage.available, shortage.nominal};
  for (const auto& [holder, amount] : shortage.holders) {
    auto& added = described.holders.emplace_back(QuotaShortage::Holder{
        holder->full_name(), admissions.tree.member(holder->queue).name, amount, holder->priority});
    if (holder->deadline() != kNever)
      added.seconds_left = std::max<std::int64_t>(holder->deadline() - admissions.options.now, 0) / queue::kSecond;
  }
  return described;
}

std::optional<std::int64_t> find_start(const QueuedWorkload& waiting, queue::Admissions& admissions) {
  struct Watcher final : queue::Clock::Observer {
    void started(QueuedWorkload& each) override { has_started |= &each == sought; }

    const QueuedWorkload* sought = nullptr;
    bool has_started = false;
  } watcher;
  watcher.sought = &waiting;
  queue::Clock clock(admissions.admitter(), watcher, admissions.options.now);
  for (clock.admit(); !watcher.has_started; clock.admit()) {
    if (clock.next_end() == kNever) return std::nullopt;
    clock.advance_to(clock.next_end());
  }
  return (clock.now() - admissions.options.now) / queue::kSecond;
}

}  // namespace

std::optional<QueueWait> explain_wait(const Pod& pod, const Cluster& cluster, const Engine& engine) {
  ClusterState state(cluster);
  queue::Admissions admissions(*cluster.queues, state, engine.solver(), {{queue::latest_time_in(cluster)}});
  admissions.workloads.add_all_bound();
  for (const Pod* each : cluster.queue()) {
    if (queue::needs_admission(*each, *cluster.queues)) admissions.workloads.add_pending(*each);
  }
  admissions.submit();
  const std::span<QueuedWorkload* const> waiting = admissions.workloads.waiting();
  const auto own = std::ranges::find_if(
      waiting, [&](const QueuedWorkload* each) { return std::ranges::count(each->pods, &pod) > 0; });
  if (own == waiting.end() || (*own)->queue == queue::kNone) return std::nullopt;

  const QueuedWorkload& workload = **own;
  QueueWait wait{admissions.tree.member(workload.queue).name, workload.full_name()};
  wait.workloads_ahead = std::ranges::count_if(waiting, [&](const QueuedWorkload* each) {
    return each->queue == workload.queue && each->rank() < workload.rank();
  });
  for (const queue::Shortage& each : queue::find_shortages(workload, admissions.admitter().admitted(), true))
    wait.shortages.push_back(describe(each, admissions));
  queue::offer_assignments(workload, admissions.admitter().admitted(), false, [&](const queue::Assignment& first) {
    const std::int32_t set = workload.demand->set_of(std::ranges::find(workload.pods, &pod) - workload.pods.begin());
    wait.flavors = queue::join_names(queue::flavors_of_set(set, *workload.demand, first));
    return true;
  });
  wait.starts_in_seconds = find_start(workload, admissions);
  return wait;
}

}  // namespace berth::plan
