#include "host/live/preemptions.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"

namespace berth::live {

bool Preemptions::counts_on_leaving_members(const Choice& choice) const {
  return std::ranges::any_of(choice.victims,
                             [this](const CachedPod* each) { return shrinking_gangs_.contains(gang_key(each->pod)); });
}

void Preemptions::preempt(std::span<const Choice> choices) {
  std::vector<Pending*> nominees;
  std::vector<Evictor::Victim> victims;
  for (const Choice& choice : choices) {
    if (choice.node.empty()) continue;
    Pending& pod = *nominees.emplace_back(around_.pending.find(*choice.pod));
    if (const auto* earlier = find_in(victims_on_, choice.node)) {
      for (const CachedPod* each : *earlier) victims.push_back({Reporter::Subject(*each)});
    }
    if (!choice.victims.empty()) add_victims(choice, victims);
    around_.cache.nominate(pod.cached, choice.node);
    around_.reporter.failed(pod, choice.failure
                                     ? *choice.failure
                                     : Failure{Outcome::kUnschedulable, "waiting for preempted pods to terminate"});
  }
  around_.evictor.evict(nominees, std::move(victims));
}

void Preemptions::add_victims(const Choice& choice, std::vector<Evictor::Victim>& victims) {
  const Pod& pod = choice.pod->pod;
  around_.metrics.victims_chosen(choice.victims.size());
  spdlog::info("{} preempts {} pods on {}", printable(pod.full_name()), choice.victims.size(),
               printable(choice.node.text()));
  take_nominations_below(choice.node, pod.pod_template->priority);
  victims_on_.try_emplace(choice.node);
  for (CachedPod* each : choice.victims) {
    if (each->holds.empty()) continue;  // The recall of another member has taken it along.
    const bool is_bound = !each->pod.is_pending();
    const bool is_requeued = std::ranges::binary_search(choice.reserved.requeued, &each->pod, goes_first_by_name);
    victims.push_back(
        {Reporter::Subject(*each), Reporter::Subject(*choice.pod),
         fmt::format("{}: preempting to accommodate {}", pod.spec().scheduler_name.text(),
                     is_requeued ? fmt::format("a workload of ClusterQueue {}", choice.reserved.cluster_queue.text())
                                 : "a higher priority pod"),
         fmt::format("Preempted by pod {} on node {}", choice.pod->uid, choice.node.text()),
         is_bound ? Symbol() : each->holds, each->holds != choice.node, is_requeued});
    is_bound ? victims_on_[each->holds].push_back(each) : around_.binder.recall(*around_.pending.find(*each));
  }
}

void Preemptions::take_nominations_below(Symbol node, std::int32_t priority) {
  std::map<std::uint64_t, Pending*> losers;
  for (const CachedPod* each : around_.cache.nominees()) {
    const bool loses = each->pod.nominated == node && each->pod.pod_template->priority < priority;
    if (Pending* nominee = loses ? around_.pending.find(*each) : nullptr) losers.emplace(nominee->arrival, nominee);
  }
  for (const auto& [arrival, loser] : losers) {
    around_.cache.nominate(loser->cached, {});
    around_.reporter.lost_nomination(*loser);
    if (around_.queue.is_waiting(*loser)) around_.queue.activate(*loser);
  }
}

}  // namespace berth::live
