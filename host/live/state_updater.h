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

  /// On the node that it holds. A pod that cannot be counted gets a `problem`, and closes its node.
  void add_pod(CachedPod& pod);
  void remove_pod(CachedPod& pod, Symbol node);
  void note_start_time(const CachedPod& pod);
  /// The store must show the change already.
  void update(const Object& object, bool is_present);
  void note_stale_storage() { has_stale_storage_ = true; }
  void note_wear(std::size_t pods) { wear_ += pods; }

  ClusterState& state(bool with_storage);

 private:
  void update_node(Symbol name);
  void rebuild();

  const ObjectStore& objects_;
  CachedPods& pods_;
  std::unique_ptr<ClusterState> state_;
  absl::flat_hash_map<Symbol, int> unmodelled_on_;
  std::size_t wear_ = 0;
  bool has_stale_storage_ = false;
  bool has_stale_budgets_ = false;
  bool has_stale_gangs_ = false;
};

}  // namespace berth::live
