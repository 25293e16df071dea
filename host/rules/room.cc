#include "host/rules/room.h"

#include "host/model/requests.h"

namespace berth {

std::int64_t room_for(const PodSpec& spec, const ResourceList& requests, const Profile& profile, const NodeView& view) {
  constexpr std::int64_t kPlenty = kRoomForOne << 24;
  const Node& node = view.node();
  const auto filters = [&](Plugin plugin) { return profile.runs(plugin, Point::kFilter); };
  if ((filters(Plugin::kNodeUnschedulable) && node.unschedulable && !is_tolerated(kCordonTaint, spec.tolerations)) ||
      (filters(Plugin::kTaintToleration) && !tolerates_hard_taints(node.taints, spec.tolerations)) ||
      (filters(Plugin::kNodeAffinity) && !spec.selects(node))) {
    return 0;
  }
  if (!filters(Plugin::kNodeResourcesFit)) return kPlenty;
  Quantity::Thousandths room = kPlenty;
  const auto limit_by = [&](Symbol name, std::int64_t amount) {
    const Quantity::Thousandths free = node.allocatable.get(name).amount(name) - view.held(name);
    if (amount > 0) room = std::min(room, std::max<Quantity::Thousandths>(free, 0) * kRoomForOne / amount);
  };
  limit_by(names::kPods, 1);
  for (const auto& [name, quantity] : requests) {
    if (is_tracked(name) && !profile.ignores(name)) limit_by(name, quantity.amount(name));
  }
  return static_cast<std::int64_t>(room);
}

}  // namespace berth
