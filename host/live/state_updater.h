#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>

#include "host/live/cached_pod.h"
#include "host/live/object_store.h"

namespace berth::live {

/// Keeps the solver's state in step with the cached objects and pods. It builds none until one is asked for.
class StateUpdater {
 public:
  StateUpdater(const ObjectStore& objects, CachedPods& pods) : objects_(objects), pods_(pods) {}
  StateUpdater(const StateUpdater&) = delete;
  StateUpdater& operator=(const StateUpdater&) = delete;

  /// On the node that it holds. A pod that cannot be counted gets a `problem`, and then closes its node.
  void add_pod(CachedPod& pod);
  void remove_pod(CachedPod& pod, Symbol node);
  void note_start_time(const CachedPod& pod);
  /// The store must show the change already.
  void update(const Object& object, bool is_present);
  /// For a change that the state does not see, whose symbols are freed when it is next built.
  void note_wear() { ++wear_; }
  void note_stale_storage() { has_stale_storage_ = true; }
  void note_stale_devices() { has_stale_devices_ = true; }
  void update_claim(const ClaimKey& key);
  void note_new_pod(const Pod& pod);
  /// A node whose attach limits cannot be read is closed. True if that has changed.
  bool note_limits(const std::string& node, bool are_readable);

  ClusterState& state(bool with_storage);

 private:
  void update_node(Symbol name);
  void rebuild();
  void update_gangs();

  const ObjectStore& objects_;
  CachedPods& pods_;
  std::unique_ptr<ClusterState> state_;
  absl::flat_hash_map<Symbol, int> unmodelled_on_;
  absl::flat_hash_set<std::string> with_unread_limits_;
  std::size_t wear_ = 0;  ///< Changes that leave litter in the state, which is built anew after enough of them.
  bool has_stale_storage_ = false;
  bool has_stale_devices_ = false;
  bool has_stale_budgets_ = false;
  bool has_stale_gangs_ = false;
};

}  // namespace berth::live
