#include "host/live/queue.h"

#include <algorithm>

#include "host/solver/filters/routes.h"

namespace berth::live {

Hints hints_for(const Pod& pod, const Failure& failure) {
  using enum ClusterEvent::Kind;
  const auto has = [&](const EnumSet<Reason>& reasons) { return failure.reasons.overlaps(reasons); };
  Hints hints{kNodeChanged};
  for (int reason = 0; reason < static_cast<int>(Reason::kCount); ++reason) {
    if (has({Reason(reason)}) && eviction_may_lift(Reason(reason))) hints |= {kPodLeft, kNodeGone};
  }
  // The first pod of a group that attracts itself may go anywhere, so a departure can help that too.
  if (has({Reason::kPodAffinity, Reason::kSpreadSkew, Reason::kStated})) hints |= {kPodArrived, kPodLeft};
  if (has({Reason::kPodAffinity, Reason::kPodAntiAffinity, Reason::kExistingAntiAffinity})) hints |= {kNamespace};
  if (host_filter_traits(*pod.pod_template)) hints |= {kStorage};
  if (!pod.spec().claims.empty()) hints |= {kDevices};
  if (!pod.pod_template->gang.empty()) hints |= {kGang, kPodLeft};
  // A gang that stands in its way may come to have a member to spare.
  if (failure.reasons_without_victims.overlaps({Reason::kStated})) hints |= {kGang, kPodArrived};
  return hints;
}

void Queue::insert(Pending& pod, Place place, Wanted wanted, Time until) {
  remove(pod);
  const Entry entry{pod.pod().spec().gated ? kGated : place, rank_of(pod), gang_key(pod.pod()), wanted, until};
  entries_.emplace(pod.arrival, entry);
  ++sizes_[entry.place];
  if (entry.place == kGated) return;
  if (place == kActive) active_.emplace(entry.rank, &pod);
  if (place != kActive) timed_.emplace(std::pair(until, pod.arrival), &pod);
  if (place == kUnschedulable) parked_[wanted].emplace(pod.arrival, &pod);
  if (!entry.gang.second.empty()) gangs_[entry.gang].emplace(pod.arrival, &pod);
}

void Queue::remove(const Pending& pod) {
  const auto found = entries_.extract(pod.arrival);
  if (!found) return;
  const Entry& entry = found.mapped();
  --sizes_[entry.place];
  active_.erase(entry.rank);
  timed_.erase({entry.until, pod.arrival});
  if (entry.place == kUnschedulable) parked_[entry.wanted].erase(pod.arrival);
  if (const auto gang = gangs_.find(entry.gang); gang != gangs_.end()) {
    gang->second.erase(pod.arrival);
    if (gang->second.empty()) gangs_.erase(gang);
  }
}

void Queue::activate(Pending& pod) { insert(pod, kActive); }

void Queue::back_off(Pending& pod, Time now) {
  constexpr int kMostDoublings = 30;
  const std::chrono::seconds doubled =
      settings_.first_backoff * (1L << std::clamp(pod.attempts - 1, 0, kMostDoublings));
  const Time until = pod.last_tried + std::min(doubled, settings_.longest_backoff);
  insert(pod, until > now ? kBackoff : kActive, {}, until);
}

void Queue::park(Pending& pod, Hints hints, bool is_node_local, Time until) {
  insert(pod, kUnschedulable, {hints, is_node_local}, until);
}

void Queue::wake(Hints hints, const std::function<bool(const Pending&)>& may_fit, Time now) {
  for (auto& [wanted, pods] : parked_) {
    const auto [kinds, is_node_local] = wanted;
    for (auto next = pods.begin(); kinds.overlaps(hints) && next != pods.end();) {
      Pending& pod = *next++->second;
      if (!is_node_local || may_fit(pod)) back_off(pod, now);
    }
  }
}

std::optional<Time> Queue::expire(Time now) {
  while (!timed_.empty() && timed_.begin()->first.first <= now) activate(*timed_.begin()->second);
  return timed_.empty() ? std::nullopt : std::optional(timed_.begin()->first.first);
}

std::vector<Pending*> Queue::take(std::size_t most, const std::function<bool(const GangKey&)>& is_gang) {
  std::vector<Pending*> taken;
  constexpr int kMostRetries = 8;
  for (int retries = 0; !active_.empty() && taken.size() < most && retries < kMostRetries;) {
    Pending& first = *taken.emplace_back(active_.begin()->second);
    retries += std::exchange(first.has_failed, false) ? 1 : 0;
    remove(first);
    const GangKey gang = gang_key(first.pod());
    if (!gangs_.contains(gang) || !is_gang(gang)) continue;
    const std::ptrdiff_t mates = std::ssize(taken);
    while (gangs_.contains(gang)) remove(*taken.emplace_back(gangs_[gang].begin()->second));
    std::sort(taken.begin() + mates, taken.end(),
              [](const Pending* a, const Pending* b) { return rank_of(*a) < rank_of(*b); });
  }
  return taken;
}

}  // namespace berth::live
