#include "host/control/rollout_status.h"

#include <fmt/format.h>

#include "host/control/daemon_set.h"
#include "host/control/stateful_set.h"

namespace berth::control {
namespace {

std::string reason_it_sticks(const Workload& top, std::span<const Pod* const> pods, const PodStore& store) {
  const auto first_in = [&](Phase phase) -> const Pod* {
    // A new pod's trouble is the nearer cause.
    for (const bool is_outdated : {false, true}) {
      const auto found = std::ranges::find_if(
          pods, [&](const Pod* each) { return store.phase(*each) == phase && each->is_outdated == is_outdated; });
      if (found != pods.end()) return *found;
    }
    return nullptr;
  };
  if (const Pod* pod = first_in(Phase::kUnschedulable))
    return fmt::format("{} stays pending: {}", pod->name, store.failure_of(*pod)->cause());
  if (const Pod* pod = first_in(Phase::kRefused))
    return fmt::format("{} is not made: {}", pod->name, store.failure_of(*pod)->cause());
  const bool has_pods_to_update = std::ranges::any_of(
      pods, [&](const Pod* each) { return each->is_outdated && !each->terminating && !is_held_back(*each, top); });
  if (top.is_changed && has_pods_to_update && top.strategy.is_paused) return "it is paused";
  // A pod that is not ready keeps a rollout from ending, but is no concern of a mere scaling.
  const Pod* pod = first_in(Phase::kNotReady);
  if (first_in(Phase::kWaiting) == nullptr &&
      !(top.is_changed && (has_pods_to_update || (pod != nullptr && !pod->terminating))))
    return "";
  if (pod != nullptr) return fmt::format("{} is {}", pod->name, pod->terminating ? "terminating" : "not ready");
  pod = first_in(Phase::kPending);
  return pod != nullptr ? fmt::format("{} is pending", pod->name) : "its strategy lets no more pods go";
}

}  // namespace

std::vector<RolloutStatus> rollout_statuses(const PodStore& store) {
  const Context& context = store.context();
  std::vector<RolloutStatus> statuses;
  for (const Workload& top : context.cluster.workloads) {
    const OwnerKind kind = top.id.kind;
    if (!top.is_played() ||
        (kind != OwnerKind::kDeployment && kind != OwnerKind::kStatefulSet && kind != OwnerKind::kDaemonSet))
      continue;
    const std::vector<const Pod*> pods = store.pods_of(top);
    RolloutStatus& status = statuses.emplace_back(RolloutStatus{
        static_cast<std::size_t>(&top - context.cluster.workloads.data()), top.full_name(), top.kind, top.replicas});
    if (kind == OwnerKind::kDaemonSet)
      status.desired = std::ranges::count_if(context.cluster.nodes,
                                             [&](const NodePtr& node) { return should_run(top, *node, context); });
    for (const Pod* pod : pods) {
      const Phase phase = store.phase(*pod);
      if (!exists(phase) || pod->terminating) continue;
      status.updated += pod->is_outdated ? 0 : 1;
      ++(has_node(phase) ? status.running : status.pending);
    }
    status.reason = reason_it_sticks(top, pods, store);
  }
  return statuses;
}

}  // namespace berth::control
