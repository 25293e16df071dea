#include "host/rules/room.h"

#include "host/model/requests.h"

namespace berth {

std::int64_t room_for(const PodSpec& spec, const ResourceList& requests, const Profile& profile, const NodeView& view) {
  const Node& node = view.node();
  const auto filters = [&](Plugin plugin) { return profile.runs(plugin, Point::kFilter); };
  if ((filters(Plugin::kNodeUnschedulable) && node.unschedulable && !is_tolerated(kCordonTaint, spec.tolerations)) ||
      (filters(Plugin::kTaintToleration) && !tolerates_hard_taints(node.taints, spec.tolerations)) ||
      (filters(Plugin::kNodeAffinity) && !spec.selects(node))) {
    return 0;
  }
  std::int64_t room = kPlentyOfRoom;
  if (!filters(Plugin::kNodeResourcesFit)) return room;
  const auto limit_by = [&](Symbol name, std::int64_t amount) {
    room = limit_room(room, node.allocatable.get(name).amount(name) - view.held(name), amount);
  };
  limit_by(names::kPods, 1);
  for (const auto& [name, quantity] : requests) {
    if (is_tracked(name) && !profile.ignores(name)) limit_by(name, quantity.amount(name));
  }
  return room;
}

}  // namespace berth
