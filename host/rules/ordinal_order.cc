#include "host/rules/ordinal_order.h"

namespace berth {

FailurePtr OrdinalOrder::waiting_for(const Pod& lower) {
  return make_failure(Outcome::kWaiting, "its StatefulSet makes it only once " + lower.name + " is ready");
}

/// If it would not fit either, the scheduler's message tells the user more.
Decision OrdinalOrder::wait_for(const Pod& lower, std::int32_t position, GangTarget& target) {
  target.begin_trial();
  const Decision tried = target.attempt(position, {});
  target.roll_back();
  if (!tried.failure) return {tried.pod, {}, waiting_for(lower)};
  Failure waiting = *tried.failure;
  waiting.outcome = Outcome::kWaiting;
  return {tried.pod, {}, std::make_shared<const Failure>(std::move(waiting))};
}

void OrdinalOrder::note_failure(const Pod& pod) {
  if (pod.pod_template->owner.kind != OwnerKind::kStatefulSet) return;
  const Pod*& first = first_failed_[{pod.pod_template->name_space, pod.pod_template->owner}];
  if (first == nullptr || pod.ordinal() < first->ordinal()) first = &pod;
}

}  // namespace berth
