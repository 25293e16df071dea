#include "host/live/queue_metrics.h"

namespace berth::live {

void show_queues(queue::Admissions& admissions, Cache& cache, Metrics& metrics) {
  const queue::QuotaTree& tree = admissions.tree;
  const queue::Admitted& admitted = admissions.admitter().admitted();
  const auto seconds_since = [&](std::int64_t time) {
    return static_cast<double>(
               std::max<std::int64_t>(admissions.options.now - std::min(time, admissions.options.now), 0)) /
           queue::kSecond;
  };
  // A preemptor is counted beside its victims until they have gone, but uses nothing yet.
  const auto awaits_victims = [&](const queue::QueuedWorkload& each) {
    if (each.turn > 0) return !each.victims.empty();
    const Pod& first = *each.placements.front().pod;
    return first.is_pending() && !cache.find_pod(ObjectKey::of(first))->is_assumed();
  };

  std::vector<Metrics::QueueState> states(tree.queue_count());
  queue::QuotaLedger ledger = admitted.ledger;
  for (const auto& [deadline, each] : admitted.by_deadline()) {
    if (each->placements.empty()) continue;
    const bool waits = awaits_victims(*each);
    ++(waits ? states[each->queue].waiting : states[each->queue].admitted);
    if (waits) ledger.add(each->usage, -1);
    if (!waits && each->turn > 0)
      metrics.workload_admitted(tree.member(each->queue).name.text(), seconds_since(each->created));
  }
  for (queue::MemberId id = 0; id < tree.queue_count(); ++id) {
    Metrics::QueueState& state = states[id];
    state.name = tree.member(id).name.text();
    admissions.admitter().backlog(id).for_each([&](const queue::QueuedWorkload& each) {
      ++state.waiting;
      state.longest_wait_seconds = std::max(state.longest_wait_seconds, seconds_since(each.created));
    });
    for (queue::QuotaId quota = tree.member(id).quotas.begin; quota < tree.member(id).quotas.end; ++quota) {
      const double unit = tree[quota].resource == names::kCpu ? 1000 : 1;
      state.quotas.push_back({tree[quota].flavor.text(), tree[quota].resource.text(),
                              static_cast<double>(tree[quota].amount) / unit,
                              static_cast<double>(ledger.used(quota)) / unit});
    }
  }
  metrics.set_queues(states);
}

}  // namespace berth::live
