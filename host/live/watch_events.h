// What the watches tell the scheduler.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/kube/reflector.h"
#include "host/manifest/decode/objects.h"

namespace berth::live {

using namespace std::chrono_literals;
using kube::Duration;
using kube::Time;

// NOLINTNEXTLINE(misc-unused-using-decls): it lets lookup by argument find the hash.
using berth::AbslHashValue;

struct ObjectKey {
  Symbol name_space;
  std::string name;

  static ObjectKey of(const Pod& pod) { return {pod.pod_template->name_space, pod.name}; }
  bool operator==(const ObjectKey&) const = default;
  auto fields() const { return std::tie(name_space, name); }
};

/// What a scheduler says in a pending pod's status.
struct ScheduledCondition {
  Symbol reason;  ///< Empty unless PodScheduled is False.
  std::string message;
  Symbol nominated;

  bool operator==(const ScheduledCondition&) const = default;
};

struct Change {
  ObjectKey key;
  std::string uid;
  std::string version;
  std::int64_t generation = 0;
  ScheduledCondition condition;
  std::optional<Object> object;  ///< Nothing if it was deleted.
  /// Why berth cannot read it. A pod then has only its name, its node and its scheduler; others count as deleted.
  std::string problem;
};

struct WatchEvents {
  const kube::Resource* resource;
  std::vector<Change> changes;
  /// If set, these are all the objects that there are, as of this moment or later.
  std::optional<Time> listed;
  Time received;
};

}  // namespace berth::live
