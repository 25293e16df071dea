#include "host/live/time_limits.h"

#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"
#include "host/live/requests.h"

namespace berth::live {

std::int64_t TimeLimits::admitted_at(const queue::QueuedWorkload& running) const {
  const std::int64_t* known =
      running.limit != kNever ? find_in(admitted_, {running.full_name(), running.created}) : nullptr;
  return known != nullptr ? *known : kNever;
}

void TimeLimits::enforce(queue::Admissions& admissions) {
  admitted_.clear();
  for (const auto& [key, each] : admissions.admitter().admitted().by_deadline()) {
    if (each->deadline() == kNever) break;
    if (!each->is_leaving) admitted_[{each->full_name(), each->created}] = each->admitted;
  }
  absl::flat_hash_set<std::string> overdue;
  until_next_ = Duration::max();
  for (const auto& [key, workload] : admissions.admitter().admitted().by_deadline()) {
    if (workload->deadline() > admissions.options.now) {
      if (workload->deadline() != kNever)
        until_next_ =
            std::chrono::milliseconds(std::min<std::int64_t>(workload->deadline() - admissions.options.now, INT32_MAX));
      break;
    }
    for (const queue::Placement& each : workload->placements) {
      if (each.pod->terminating || workload->fails_at_deadline) continue;
      const CachedPod& pod = *cache_.find_pod(ObjectKey::of(*each.pod));
      const kube::Request request =
          pod.pod.pod_template->owner.kind == OwnerKind::kJob ? job_suspension(pod) : deletion_of(pod);
      if (!overdue.insert(request.path).second || asked_.contains(request.path)) continue;
      const std::string name = printable(workload->full_name());
      spdlog::info("{} has run past its time limit", name);
      const auto answered = [name](const kube::Reply& reply) {
        if (!reply.ok() && !reply.is_outdated()) spdlog::warn("cannot end {}: {}", name, reply.describe());
        return reply.is_worth_retrying();
      };
      writer_.push(Writer::kDecisions, {[request] { return std::optional(request); }, answered});
    }
  }
  asked_ = std::move(overdue);
}

}  // namespace berth::live
