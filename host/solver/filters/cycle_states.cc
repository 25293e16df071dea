#include "host/solver/filters/cycle_states.h"

#include "host/base/prefetch.h"

namespace berth {

std::unique_ptr<CycleStates> CycleStates::of(const Pod& pod, const Profile& profile, ClusterState& state) {
  std::unique_ptr<CycleStates> states;
  for (const HostFilterType* type : host_filter_types()) {
    if (!type->applies_to(*pod.pod_template)) continue;
    if (!states) states = std::make_unique<CycleStates>();
    const Entry& added = states->entries_.emplace_back(Entry{type, type->instance(state).pre_filter(pod, profile)});
    std::ranges::move(added.state->node_rules(), std::back_inserter(states->node_rules_));
  }
  return states;
}

void CycleStates::prefetch() const {
  constexpr std::size_t kUsualBytes = 256;
  for (const Entry& each : entries_) berth::prefetch(each.state.get(), kUsualBytes);
}

CycleState* CycleStates::find(Plugin plugin) const {
  const auto* const found = std::ranges::find(entries_, route_of(plugin).type, &Entry::type);
  return found != entries_.end() ? found->state.get() : nullptr;
}

std::string CycleStates::refusal(Plugin plugin) const {
  const CycleState* state = find(plugin);
  return state != nullptr ? state->refusal(plugin) : "";
}

Objections CycleStates::filter(Plugin plugin, NodeId node, std::span<const MovedPod> moved) const {
  const CycleState* state = find(plugin);
  return state != nullptr ? state->filter(plugin, node, moved) : Objections{};
}

void CycleStates::reject_nodes(const Profile& profile, NodeRejections& rejections) {
  for (const Plugin plugin : profile.at(Point::kFilter)) {
    if (CycleState* state = find(plugin)) state->reject_nodes(plugin, rejections);
  }
}

FailurePtr CycleStates::error_on(NodeId node) const {
  FailurePtr error;
  for (const Entry& each : entries_) error = error ? error : each.state->error_on(node);
  return error;
}

bool CycleStates::any_scores(const Profile& profile) const {
  return std::ranges::any_of(profile.at(Point::kScore), [this](Plugin plugin) {
    const CycleState* state = find(plugin);
    return state != nullptr && state->scores(plugin);
  });
}

void CycleStates::post_filter(absl::FunctionRef<Objections(NodeId)> objections_to, Reservations& chosen) {
  for (const Entry& each : entries_) each.state->post_filter(objections_to, chosen);
}

void CycleStates::reserve(NodeId node, Reservations& chosen) {
  for (const Entry& each : entries_) each.state->reserve(node, chosen);
}

}  // namespace berth
