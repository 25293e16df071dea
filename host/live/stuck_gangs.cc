#include "host/live/stuck_gangs.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"

namespace berth::live {

bool StuckGangs::release_if_stuck(std::span<Pending* const> waiting, const Failure& failure, Time now) {
  const ClusterState& state = cache_.state(false);
  const Gang* gang = find_in(state.gangs(), gang_key(waiting.front()->pod()));
  if (gang == nullptr || timeout_ == 0s) return false;
  const std::ptrdiff_t running = std::ssize(state.members_of(*gang));
  const bool is_stuck =
      running > 0 && running < gang->min_members && running + std::ssize(waiting) >= gang->min_members;
  if (!has_timed_out(waiting, is_stuck, now)) return false;

  const std::string why = fmt::format("gang {} has {} of the {} pods that it needs, and the rest do not fit",
                                      gang->name.text(), running, gang->min_members);
  std::optional<std::vector<Evictor::Victim>> victims = bound_members(waiting, why);
  if (!victims) return false;
  spdlog::warn("releasing the bound members: {}", printable(why));
  for (Pending* each : waiting) {
    cache_.nominate(each->cached, {});
    reporter_.failed(*each, failure);
  }
  evictor_.evict(waiting, std::move(*victims));
  return true;
}

bool StuckGangs::has_timed_out(std::span<Pending* const> waiting, bool is_stuck, Time now) const {
  Time deadline = now + timeout_;
  for (const Pending* each : waiting) deadline = std::min(deadline, each->gang_deadline.value_or(deadline));
  const bool is_due = deadline <= now;
  for (Pending* each : waiting) each->gang_deadline = is_stuck && !is_due ? std::optional(deadline) : std::nullopt;
  return is_stuck && is_due;
}

/// Nothing for a gang that started whole and has lost a member since, or has members that no controller would make
/// again.
std::optional<std::vector<Evictor::Victim>> StuckGangs::bound_members(std::span<Pending* const> waiting,
                                                                      const std::string& why) const {
  const GangKey key = gang_key(waiting.front()->pod());
  std::int64_t oldest = kNeverCreated;
  for (const Pending* each : waiting) oldest = std::min(oldest, each->pod().created);
  std::vector<Evictor::Victim> victims;
  for (const auto& [name, each] : cache_.pods()) {
    if (each.holds.empty() || each.pod.terminating || gang_key(each.pod) != key) continue;
    if (each.is_assumed() || each.pod.started < oldest || each.pod.pod_template->owner.kind == OwnerKind::kNone)
      return std::nullopt;
    victims.push_back(
        {Reporter::Subject(each), Reporter::Subject(waiting.front()->cached), why, "Released, as " + why});
  }
  return victims;
}

}  // namespace berth::live
