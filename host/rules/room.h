#pragma once

#include "host/model/scheduler_config.h"
#include "host/rules/extensions.h"

namespace berth {

inline constexpr std::int64_t kRoomForOne = 1000;

/// No more copies of the pod than this fit on the node, in thousandths, by its resources, taints and labels alone.
std::int64_t room_for(const PodSpec& spec, const ResourceList& requests, const Profile& profile, const NodeView& view);

}  // namespace berth
