#pragma once

#include <array>
#include <memory>
#include <vector>

#include "host/model/eviction_mark.h"
#include "host/model/quantity.h"
#include "host/model/taint.h"

namespace berth {

struct NodeImage {
  Symbol name;
  std::int64_t bytes = 0;

  bool operator==(const NodeImage&) const = default;
};

/// What only extenders and custom plugins see of an object. It is kept only if there are some.
struct Original {
  Labels annotations;
  std::string json;
};
using OriginalPtr = std::shared_ptr<const Original>;

/// What a pod may need of a kubelet, as bits. A node declares them by these names, in this order.
enum NodeFeature : std::uint8_t {
  kRestartsAllContainers = 1,
  kHasUserNamespacesOnHostNetwork = 2,
  kHasMountOptions = 4
};
inline constexpr std::array<std::string_view, 3> kNodeFeatureNames{
    "RestartAllContainersOnContainerExits", "UserNamespacesHostNetworkSupport", "VolumeBindMountOptions"};

struct Node {
  Symbol name;
  Labels labels;
  std::vector<Taint> taints;
  bool unschedulable = false;
  ResourceList allocatable;
  std::vector<NodeImage> images;  ///< One entry for each name.
  OriginalPtr original;
  bool is_what_if = false;  ///< A what-if has added it.
  std::uint8_t features = 0;
  std::int32_t kubelet_minor = 0;
  EvictionMark mark = EvictionMark::kNone;

  void uncordon() {
    unschedulable = false;
    std::erase(taints, kCordonTaint);
  }

  bool operator==(const Node&) const = default;
};

using NodePtr = std::shared_ptr<const Node>;

}  // namespace berth
