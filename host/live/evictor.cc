#include "host/live/evictor.h"

#include <spdlog/spdlog.h>

#include "host/base/text.h"
#include "host/live/requests.h"

namespace berth::live {

void Evictor::evict(std::span<Pending* const> beneficiaries, std::vector<Victim> victims) {
  const JobPtr& job = jobs_.emplace_back(
      std::make_shared<Job>(Job{{}, std::move(victims), beneficiaries.front()->pod().spec().scheduler_name}));
  for (Pending* each : beneficiaries) job->nominations.emplace_back(each->weak_from_this(), each->pod().nominated);
  job->timer = loop_.after(2min, [this, job = job.get()] {
    job->has_failed = true;
    review();
  });
}

void Evictor::review() {
  std::erase_if(jobs_, [this](const JobPtr& job) {
    if (!advance(job)) return false;
    for (const auto& [weak, node] : job->nominations) {
      if (const auto pod = weak.lock()) hand_back_(*pod, !job->has_failed);
    }
    return true;
  });
}

bool Evictor::advance(const JobPtr& job) {
  if (job->has_failed) return true;
  // For good, since a recalled pod may be placed again.
  std::erase_if(job->victims, [this](const Victim& each) { return is_leaving(each); });
  if (!job->has_begun) {
    bool is_shown = true;
    for (const auto& [weak, node] : job->nominations) {
      const auto pod = weak.lock();
      if (!pod || pod->pod().nominated != node) return true;
      is_shown &= pod->cached.condition.nominated == node;
    }
    if (!is_shown) return false;
    job->has_begun = true;
  }
  const bool is_any_elsewhere = std::ranges::any_of(job->victims, &Victim::is_elsewhere);
  for (Victim& victim : job->victims) {
    if (!victim.in_favour_of || victim.is_elsewhere != is_any_elsewhere) continue;
    if (!cache_.find_pod(victim.pod.key)->pod.is_pending() && !std::exchange(victim.is_written, true))
      write(job, victim, false);
  }
  return job->victims.empty();
}

bool Evictor::is_leaving(const Victim& victim) {
  const CachedPod* pod = cache_.find_pod(victim.pod.key);
  return pod == nullptr || pod->uid != victim.pod.uid || pod->pod.preempted ||
         (!victim.assumed_on.empty() && pod->holds != victim.assumed_on);
}

absl::flat_hash_set<GangKey> Evictor::gangs_losing_members() {
  absl::flat_hash_set<GangKey> gangs;
  for (const JobPtr& job : jobs_) {
    for (const Victim& victim : job->victims) {
      const Pod* pod = is_leaving(victim) ? nullptr : &cache_.find_pod(victim.pod.key)->pod;
      if (pod != nullptr && !pod->pod_template->gang.empty()) gangs.insert(gang_key(*pod));
    }
  }
  return gangs;
}

/// As kube-scheduler does: the condition, then a plain delete, then the event.
void Evictor::write(const JobPtr& job, const Victim& victim, bool deletes) {
  const auto make = [this, weak = std::weak_ptr(job), victim, deletes]() -> std::optional<kube::Request> {
    if (weak.expired() || is_leaving(victim)) return std::nullopt;
    const CachedPod& pod = *cache_.find_pod(victim.pod.key);
    return deletes ? deletion_of(pod) : disruption_patch(pod, victim.message, victim.is_requeued, loop_.date());
  };
  const auto answered = [this, weak = std::weak_ptr(job), scheduler = job->scheduler, victim,
                         deletes](const kube::Reply& reply) {
    if (reply.ok() && deletes) reporter_.evicted(victim.pod, *victim.in_favour_of, scheduler, victim.note);
    const JobPtr alive = weak.lock();
    // A pod that has been made again under its name gives a 422 to the patch.
    if (!alive || reply.is_outdated() || reply.status == kube::Reply::kInvalid) return false;
    if (reply.ok() && !deletes) write(alive, victim, true);
    if (reply.ok() || reply.is_worth_retrying()) return !reply.ok();
    spdlog::warn("cannot evict {}: {}", printable(victim.pod.key.name), reply.describe());
    alive->has_failed = true;
    review();
    return false;
  };
  writer_.push(Writer::kDecisions, {make, answered});
}

}  // namespace berth::live
