#include "host/live/stuck_gangs.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"
#include "host/manifest/decode/decode_workload.h"

namespace berth::live {
namespace {

bool ignores_disruptions(const kube::Reply& reply) {
  simdjson::dom::parser parser;
  simdjson::dom::element policy;
  if (!reply.ok() || parser.parse(reply.body)["spec"]["podFailurePolicy"].get(policy) != simdjson::SUCCESS)
    return false;
  try {
    // A rule on exit codes that comes first would match the killed containers.
    const Field whole(policy);
    bool is_shadowed = false;
    bool has_met_conditions = false;
    whole["rules"].for_each([&](const Field& rule) {
      is_shadowed |= !has_met_conditions && rule["onExitCodes"] && rule["action"].text() != "Ignore";
      rule["onPodConditions"].for_each(
          [&](const Field& each) { has_met_conditions |= each["type"].text() == "DisruptionTarget"; });
    });
    return !is_shadowed && decode_failure_policy(whole) == JobRun::OnDisruption::kIgnore;
  } catch (const FieldError&) {
    return false;
  }
}

}  // namespace

bool StuckGangs::release_if_stuck(std::span<Pending* const> waiting, const Failure& failure) {
  const ClusterState& state = around_.cache.state(false);
  const Gang* gang = find_in(state.gangs(), gang_key(waiting.front()->pod()));
  if (gang == nullptr || timeout_ == 0s) return false;
  const std::vector<GangMember> running = state.members_of(*gang);
  std::int64_t oldest = kNeverCreated;
  for (const Pending* each : waiting) oldest = std::min(oldest, each->pod().created);
  // One that started whole, and has lost a member since, is its owner's to mend.
  const bool is_stuck = !running.empty() && !gang->has_minimum(running) &&
                        std::ssize(running) + gang->succeeded() + std::ssize(waiting) >= gang->min_members &&
                        std::ranges::none_of(running, [&](const GangMember& each) {
                          return each.pod->node.empty() || each.pod->started < oldest;
                        });
  const bool is_due = has_timed_out(waiting, is_stuck);
  const std::pair key(gang->name_space, std::string(gang->name.text()));
  if (!is_stuck) {
    stuck_.erase(key);
    return false;
  }
  Stuck& stuck = stuck_[key];
  stuck.waiting.clear();
  for (Pending* each : waiting) stuck.waiting.push_back(each->weak_from_this());
  bool is_harmless = true;
  for (const GangMember& each : running) is_harmless &= is_harmless_to_delete(*each.pod, stuck);
  if (!is_due) return false;

  const std::string why = fmt::format("gang {} has {} of the {} pods that it needs, and the rest do not fit",
                                      gang->name.text(), running.size(), gang->min_members);
  if (!is_harmless) {
    stuck.jobs.clear();  // A reply may have been lost.
    if (std::exchange(stuck.is_reported, true)) return false;
    spdlog::warn("{}; deleting its pods could fail their owner, so they stay", printable(why));
    around_.reporter.gang_is_stuck(waiting.front()->cached, why);
    return false;
  }
  spdlog::warn("releasing the bound members: {}", printable(why));
  stuck_.erase(key);
  std::vector<Evictor::Victim> victims;
  victims.reserve(running.size());
  for (const GangMember& each : running) {
    victims.push_back({Reporter::Subject(*around_.cache.find_pod(ObjectKey::of(*each.pod))),
                       Reporter::Subject(waiting.front()->cached), why, "Released, as " + why});
  }
  for (Pending* each : waiting) {
    around_.cache.nominate(each->cached, {});
    around_.reporter.failed(*each, failure);
  }
  around_.evictor.evict(waiting, std::move(victims));
  return true;
}

std::size_t StuckGangs::count() {
  absl::erase_if(stuck_, [](const auto& each) {
    return std::ranges::all_of(each.second.waiting, &std::weak_ptr<Pending>::expired);
  });
  return std::ranges::count_if(stuck_, [](const auto& each) { return each.second.is_reported; });
}

bool StuckGangs::has_timed_out(std::span<Pending* const> waiting, bool is_stuck) const {
  const Time now = around_.loop.now();
  Time deadline = now + timeout_;
  for (const Pending* each : waiting) deadline = std::min(deadline, each->gang_deadline.value_or(deadline));
  const bool is_due = deadline <= now;
  for (Pending* each : waiting) each->gang_deadline = is_stuck && !is_due ? std::optional(deadline) : std::nullopt;
  return is_stuck && is_due;
}

bool StuckGangs::is_harmless_to_delete(const Pod& pod, Stuck& stuck) const {
  using enum OwnerKind;
  const Owner owner = pod.pod_template->owner;
  // An operator may count the loss against a limit of its own.
  if (owner.kind != kJob) return owner.kind != kNone && owner.kind != kOther;
  const auto [entry, is_new] = stuck.jobs.try_emplace(std::string(owner.name.text()));
  JobPolicy& job = entry->second;
  if (is_new) {
    const std::string path = fmt::format("/apis/batch/v1/namespaces/{}/jobs/{}", pod.pod_template->name_space.text(),
                                         kube::escaped_for_url(entry->first));
    job.request = around_.loop.send(
        {.path = path}, [&job](const kube::Reply& reply) { job.ignores_disruptions = ignores_disruptions(reply); });
  }
  return job.ignores_disruptions;
}

}  // namespace berth::live
