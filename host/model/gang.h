#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "host/model/pod.h"

namespace berth {

/// A pod of a gang that holds a node, and is not terminating.
struct GangMember {
  const Pod* pod;
  const Node* node;
  bool is_new = false;  ///< The solve under way has placed it, so it cannot be a victim.
};

/// A PodGroup of any dialect, or one of a Workload's groups, which is named WORKLOAD/GROUP.
struct Gang {
  Symbol name_space;
  Symbol name;
  std::int32_t min_members = 0;
  Symbol topology_key;  ///< If set, the members must share a value of this label.

  SymbolMap<std::int32_t> min_by_role;
  ResourceList min_resources;  ///< That the whole cluster must have free for it.
  Symbol unmodelled_field;
  bool counts_succeeded = false;
  SymbolMap<std::int32_t> succeeded_by_role;
  bool is_disrupted_whole = false;  ///< Even if its minimum would remain.

  bool asks_nothing() const {
    return min_members <= 1 && topology_key.empty() && min_resources.empty() && unmodelled_field.empty();
  }
  std::int64_t succeeded() const;
  /// The last role that these members leave short of its own minimum, if any.
  Symbol short_role(std::span<const GangMember> members) const;
  bool has_minimum(std::span<const GangMember> members) const {
    return std::ssize(members) + succeeded() >= min_members && short_role(members).empty();
  }
  bool operator==(const Gang&) const = default;
};

using Gangs = absl::flat_hash_map<GangKey, Gang>;

/// Does nothing unless the pod has succeeded, and its gang counts such members.
void count_succeeded_member(const Pod& pod, Gangs& gangs);

/// Pods with a podGroupReplicaKey name the gang WORKLOAD/GROUP/KEY. This adds it, as a copy of WORKLOAD/GROUP.
void add_gang_replica(const GangKey& key, Gangs& gangs);
inline bool is_gang_replica(Symbol name) { return std::ranges::count(name.text(), '/') == 2; }

}  // namespace berth
