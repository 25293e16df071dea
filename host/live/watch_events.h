// What the watches tell the scheduler.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/base/symbol_lease.h"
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
  std::string reason;  ///< Empty unless PodScheduled is False.
  std::string message;
  Symbol nominated;

  bool operator==(const ScheduledCondition&) const = default;
};

/// Of one of Volcano's PodGroups.
struct GangStatus {
  std::string phase;
  bool is_claimed = false;  ///< Some scheduler has written it.
};

struct Change {
  ObjectKey key;
  std::string uid;
  std::string version;
  std::int64_t generation = 0;
  ScheduledCondition condition;
  std::optional<Object> object;  ///< Nothing if it was deleted.
  std::string problem;           ///< Why berth cannot read it. The object is then its outline, if it has one.
  GangStatus gang_status;
  SymbolLease symbols;  ///< The object's. The names of namespaces and nodes are kept for good.
};

struct WatchEvents {
  const kube::Resource* resource;
  std::vector<Change> changes;
  /// If set, these are all the objects that there are, as of this moment or later.
  std::optional<Time> listed;
  Time received;
  bool is_unavailable = false;  ///< It is optional, and nothing more will be heard of it for now.
};

}  // namespace berth::live
