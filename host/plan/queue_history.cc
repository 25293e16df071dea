#include "host/plan/queue_history.h"

#include "host/base/find_in.h"
#include "host/queue/admissions.h"

namespace berth::plan {

bool QueueHistory::needs_admission(const Pod& pod) const { return queue::needs_admission(pod, *queues_); }

std::vector<const Pod*> QueueHistory::take_queued(std::vector<const Pod*>& pods) const {
  std::vector<const Pod*> queued;
  absl::flat_hash_set<GangKey> gangs;
  std::erase_if(pods, [&](const Pod* each) { return needs_admission(*each) && queued.emplace_back(each) != nullptr; });
  for (const Pod* each : queued) {
    if (!each->pod_template->gang.empty()) gangs.insert(gang_key(*each));
  }
  std::erase_if(
      pods, [&](const Pod* each) { return gangs.contains(gang_key(*each)) && queued.emplace_back(each) != nullptr; });
  return queued;
}

std::vector<Decision> QueueHistory::admit(std::span<const Pod* const> pods, std::span<const Pod* const> bystanders,
                                          const Refusals& refusals, ClusterState& state, const Engine& engine) {
  for (const auto& [pod, flavors] : std::exchange(unlisted_flavors_, {})) flavors_[pod] = flavors;
  const auto notes_on = [&](const Pod& pod) {
    const Symbol* flavors = find_in(flavors_, &pod);
    const FailurePtr* refusal = find_in(refusals, &pod);
    return queue::Workloads::PodNotes{flavors != nullptr ? *flavors : Symbol(), preemptors_.contains(&pod),
                                      refusal != nullptr ? *refusal : nullptr};
  };
  const auto options = [&] {
    return queue::Admissions::Options{
        {now_.value_or(0), notes_on}, {bystanders.begin(), bystanders.end()}, std::nullopt, may_preempt_};
  };
  const std::shared_ptr<const Queues> before = queues_;
  // A sweep asks thousands of times. Its pods need no quota, so what else is running matters only if they evict.
  if (std::ranges::all_of(pods, queue::is_displaced)) {
    const Trial trial(state.undo_log());
    queue::Admissions admissions(*before, state, engine.solver(), options());
    std::vector<Decision> decisions = decide(admissions, pods);
    if (std::ranges::all_of(decisions, [](const Decision& each) { return each.victims.empty(); }) &&
        admissions.workloads.waiting().empty()) {
      state.undo_log().keep();
      return decisions;
    }
    unlisted_flavors_.clear();
  }
  if (!now_) now_ = queue::latest_time_in(cluster_);
  queue::Admissions admissions(*before, state, engine.solver(), options());
  admissions.workloads.add_all_bound();
  return decide(admissions, pods);
}

std::vector<Decision> QueueHistory::decide(queue::Admissions& admissions, std::span<const Pod* const> pods) {
  for (const Pod* each : pods) admissions.workloads.add_pending(*each);
  std::vector<Decision> decisions = admissions.decide();
  for (const Decision& each : decisions) {
    if (!each.failure) unlisted_flavors_.emplace_back(each.pod, each.reserved->flavors);
  }
  std::shared_ptr<Queues> after;
  for (const queue::QueuedWorkload* started : admissions.started) {
    for (const queue::QueuedWorkload* victim : started->victims) {
      preemptors_.insert(started->pods.front());
      if (victim->recorded == nullptr) continue;
      if (!after) queues_ = after = std::make_shared<Queues>(*queues_);
      after->workloads.at(victim->recorded->owner).cluster_queue = {};
    }
  }
  return decisions;
}

}  // namespace berth::plan
