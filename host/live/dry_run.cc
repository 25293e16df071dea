#include "host/live/dry_run.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/base/text.h"

namespace berth::live {

DryRun::DryRun(Cache& cache, Decider& decider, Metrics& metrics, Print print)
    : cache_(cache), decider_(decider), metrics_(metrics), print_(std::move(print)) {
  cache.observe(this, {});
}

DryRun::~DryRun() {
  cache_.observe(nullptr, {});
  print_(fmt::format("Total: {} agree, {} tie, {} disagree, {} not modelled", counts_[kAgree], counts_[kTie],
                     counts_[kDisagree], counts_[kNotModelled]));
}

void DryRun::pod_is_pending(CachedPod& pod, bool /*is_redefined*/, Time /*received*/) {
  if (pod.condition.reason == "Unschedulable" && refused_.insert(&pod).second) compare(pod, {});
}

void DryRun::pod_stops_pending(CachedPod& pod, Symbol node) {
  refused_.erase(&pod);
  if (!node.empty()) compare(pod, node);
}

void DryRun::compare(CachedPod& pod, Symbol theirs) {
  constexpr std::array<std::string_view, kVerdictCount> kNames{"agree", "tie", "disagree", "not-modelled"};
  std::pair<Verdict, std::string> result{kNotModelled, pod.problem};
  try {
    if (pod.problem.empty()) result = judge(pod, theirs);
  } catch (const InputError& error) {
    result.second = error.what();
  }
  ++counts_[result.first];
  metrics_.compared(kNames[result.first]);
  print_(printable(fmt::format("{:<12} {} {}: {}", kNames[result.first], pod.pod.full_name(),
                               theirs.empty() ? "was found unschedulable" : fmt::format("went to {}", theirs.text()),
                               result.second)));
}

std::pair<DryRun::Verdict, std::string> DryRun::judge(CachedPod& pod, Symbol theirs) {
  // One member says nothing of its gang, so it is judged alone.
  CachedPod alone{pod.pod};
  PodTemplate from = *pod.pod.pod_template;
  from.gang = {};
  alone.pod.pod_template = std::make_shared<const PodTemplate>(std::move(from));
  const std::array batch{pod.pod.pod_template->gang.empty() ? &pod : &alone};

  const Choice ours = decider_.decide(batch, cache_).front();
  if (ours.node.empty() && ours.failure->outcome != Outcome::kUnschedulable)
    return {kNotModelled, ours.failure->message};
  if (ours.failure) {
    const std::string why = ours.node.empty() ? fmt::format("berth finds no node: {}", ours.failure->cause())
                                              : fmt::format("berth would preempt on {}", ours.node.text());
    return {theirs.empty() ? kAgree : kDisagree, why};
  }
  const std::string choice = fmt::format("berth would choose {}", ours.node.text());
  if (ours.node == theirs || theirs.empty()) return {theirs.empty() ? kDisagree : kAgree, choice};

  std::optional<std::int64_t> best;
  std::optional<std::int64_t> other;
  decider_.decide(batch, cache_, {.on_totals = [&](const Pod&, std::span<const NodeTotal> totals) {
                    for (const auto& [node, total] : totals) {
                      if (node == ours.node) best = total;
                      if (node == theirs) other = total;
                    }
                  }});
  if (!best || !other) return {kDisagree, choice + ", and rules the other out"};
  return {*best == *other ? kTie : kDisagree,
          fmt::format("{}, which scores {} to the other's {}", choice, *best, *other)};
}

}  // namespace berth::live
