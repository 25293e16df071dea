#include "host/control/job.h"

#include <fmt/format.h>

#include "host/control/replica_set.h"

namespace berth::control {
namespace {

/// The least index from `index` on that an indexed Job has still to run.
std::int64_t next_open_index(const JobRun& job, std::int64_t index) {
  for (const auto& [first, last] : job.closed_indexes) {
    if (first <= index && index <= last) index = last + 1;
  }
  return index;
}

void add_indexes(const Workload& job, std::span<const Pod* const> pods, PodStore& store) {
  std::int64_t missing = job.replicas - std::ssize(pods);
  store.expect_room_for(missing);
  absl::flat_hash_set<std::string_view> running;
  for (const Pod* each : pods) running.insert(each->pod_template->labels.get(names::kCompletionIndex).text());
  for (std::int64_t index = 0; missing > 0; ++index) {
    index = next_open_index(job.job, index);
    if (running.contains(fmt::to_string(index))) continue;
    const std::string wanted = fmt::format("{}-{}", job.id.name.text(), index);
    std::string name = wanted;
    for (int attempt = 1; !store.take_name(job.name_space, name); ++attempt)
      name = fmt::format("{}-{}", wanted, attempt);
    store.create(store.context().factory.make(job, {name, index}));
    --missing;
  }
}

}  // namespace

void sync_job(const Workload& job, PodStore& store) {
  for (const Pod* each : active_pods_of(job, store)) {
    if (each->is_outdated) store.remove(*each);
  }
  if (job.job.is_indexed) add_indexes(job, active_pods_of(job, store), store);
  scale_replicas(job, job, store);
}

FailurePtr JobFailures::count(const Pod& pod, bool is_disruption) {
  using enum JobRun::OnDisruption;
  const JobRun& run = job_.job;
  const JobRun::OnDisruption action = is_disruption ? run.on_disruption : kCount;
  if (action == kIgnore) return nullptr;
  const auto lost = [&](std::string_view what, std::string_view why) {
    return make_failure(Outcome::kLost, fmt::format("lost: {}Job {} fails, {}", what, job_.id.name.text(), why));
  };
  if (action == kFailJob) failure_ = lost("", "as its podFailurePolicy asks on a disruption");
  if (++failed_ > run.backoff_limit && !failure_)
    failure_ = lost("", fmt::format("since each lost pod counts against its backoffLimit of {}", run.backoff_limit));
  if (action == kFailIndex) return lost("its index of ", "as its podFailurePolicy asks on a disruption");
  if (run.backoff_limit_per_index &&
      ++failed_by_index_[pod.pod_template->labels.get(names::kCompletionIndex)] > *run.backoff_limit_per_index)
    return lost("its index of ", fmt::format("since each lost pod counts against its backoffLimitPerIndex of {}",
                                             *run.backoff_limit_per_index));
  return nullptr;
}

}  // namespace berth::control
