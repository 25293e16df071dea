#include "host/live/eased_nodes.h"

#include "host/model/requests.h"
#include "host/solver/filters/routes.h"

namespace berth::live {

bool is_node_local(const Pod& pod, const Profile& profile, const Failure& failure) {
  using enum Reason;
  const EnumSet<Reason> about_others{kSpreadSkew, kPodAffinity, kPodAntiAffinity, kExistingAntiAffinity, kStated};
  return failure.outcome == Outcome::kUnschedulable && pod.pod_template->gang.empty() && pod.nominated.empty() &&
         profile.custom.empty() && !host_filter_traits(*pod.pod_template) && !failure.reasons.overlaps(about_others) &&
         !failure.reasons_without_victims.overlaps(about_others);
}

const std::deque<EasedNodes::View>& EasedNodes::views_for(std::int32_t priority) {
  const auto [entry, is_new] = views_.try_emplace(priority);
  if (!is_new) return entry->second;
  const ClusterState& state = cache_.state(false);
  for (const Symbol name : names_) {
    const NodeId slot = state.nodes().find_slot(name);
    if (slot == kNoNode || !state.nodes().is_present(slot)) continue;
    View& view = entry->second.emplace_back(*state.nodes().last_node(slot));
    for (const auto& [id, pod] : state.pods_on(name)) {
      if (pod->pod_template->priority < priority) continue;
      ++view.amounts[names::kPods];
      for (const auto& [resource, quantity] : total_requests(pod->spec(), RequestUse::kHeld))
        view.amounts[resource] = std::min(view.amounts[resource] + quantity.amount(resource), kMaxAmount);
    }
  }
  return entry->second;
}

bool EasedNodes::may_take(const Pending& pod) {
  constexpr std::size_t kMostWorthAsking = 200;
  if (names_.size() > kMostWorthAsking) return true;
  const PodTemplate& from = *pod.pod().pod_template;
  const Profile& profile = config_.profile_of(*from.spec);
  const std::int32_t priority = from.may_preempt && profile.preempts() ? from.priority : INT32_MIN;
  const auto [answer, is_new] = answers_.try_emplace({&*from.spec, priority});
  if (is_new) {
    answer->second = std::ranges::any_of(views_for(priority), [&](const View& view) {
      return room_for(*from.spec, pod.requests, profile, view) >= kRoomForOne;
    });
  }
  return answer->second;
}

}  // namespace berth::live
