#pragma once

#include "host/model/scheduler_config.h"
#include "host/rules/extensions.h"

namespace berth {

inline constexpr std::int64_t kRoomForOne = 1000;
inline constexpr std::int64_t kPlentyOfRoom = kRoomForOne << 24;

/// No more than `room`, nor than `free` leaves for pods that each take `amount`.
inline std::int64_t limit_room(std::int64_t room, std::int64_t free, std::int64_t amount) {
  const Quantity::Thousandths thousandths = Quantity::Thousandths{std::max<std::int64_t>(free, 0)} * kRoomForOne;
  return thousandths >= Quantity::Thousandths{room} * amount ? room : static_cast<std::int64_t>(thousandths / amount);
}

/// No more copies of the pod than this fit on the node, in thousandths, by its resources, taints and labels alone.
std::int64_t room_for(const PodSpec& spec, const ResourceList& requests, const Profile& profile, const NodeView& view);

}  // namespace berth
