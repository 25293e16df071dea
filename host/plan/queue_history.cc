#include "host/plan/queue_history.h"

#include "host/base/find_in.h"
#include "host/queue/admissions.h"

namespace berth::plan {
namespace {

bool flavors_change_pods(const Queues& queues) {
  return std::ranges::any_of(queues.flavors, [](const auto& each) { return queue::changes_pods(&each.second); });
}

}  // namespace

bool QueueHistory::needs_admission(const Pod& pod) const {
  return queue::needs_admission(pod, *queues_) && (!queue::is_displaced(&pod) || flavors_change_pods(*queues_));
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
  // A sweep asks thousands of times, and its pods need no quota.
  const bool counts_usage = !std::ranges::all_of(pods, queue::is_displaced);
  if (counts_usage && !now_) now_ = queue::latest_time_in(cluster_);
  const std::shared_ptr<const Queues> before = queues_;
  queue::Admissions admissions(
      *before, state, engine.solver(),
      {{now_.value_or(0), notes_on}, {bystanders.begin(), bystanders.end()}, std::nullopt, may_preempt_});
  if (counts_usage) admissions.workloads.add_all_bound();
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
      if (!after) queues_ = after = std::make_shared<Queues>(*before);
      after->workloads.at(victim->recorded->owner).cluster_queue = {};
    }
  }
  return decisions;
}

}  // namespace berth::plan
