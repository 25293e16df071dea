#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/base/check.h"
#include "host/encode/ids.h"
#include "host/model/pod.h"
#include "kernels/aligned.h"

namespace berth {

struct BoundPod {
  const Pod* pod = nullptr;  ///< Null if the id is unused.
  NodeId slot = kNoNode;
  std::uint32_t placed_in_solve = 0;
  PodId next_on_node = kNoPod;
  PodId previous_on_node = kNoPod;
};

/// The pods that hold a node, by id and by node.
class BoundPods {
 public:
  void reserve(std::size_t pods) { pods_.reserve(pods); }
  void set_slot_count(std::int32_t slots) { first_on_.resize(slots, kNoPod); }

  /// Ids are reused last in, first out, so undoing a removal gives the pod its own again.
  PodId add(const BoundPod& bound) {
    const PodId id = take_unused(pods_, unused_ids_);
    pods_[id] = bound;
    pods_[id].previous_on_node = kNoPod;
    const PodId next = pods_[id].next_on_node = std::exchange(first_on_[bound.slot], id);
    if (next != kNoPod) pods_[next].previous_on_node = id;
    if (ids_) (*ids_)[bound.pod] = id;
    return id;
  }

  BoundPod remove(PodId id) {
    const BoundPod gone = at(id);
    (gone.previous_on_node != kNoPod ? pods_[gone.previous_on_node].next_on_node : first_on_[gone.slot]) =
        gone.next_on_node;
    if (gone.next_on_node != kNoPod) pods_[gone.next_on_node].previous_on_node = gone.previous_on_node;
    if (ids_) ids_->erase(gone.pod);
    pods_[id] = {};
    unused_ids_.push_back(id);
    return gone;
  }

  void set_solve(PodId id, std::uint32_t solve) { pods_[id].placed_in_solve = solve; }

  const BoundPod& at(PodId id) const {
    BERTH_CHECK(id >= 0 && id < id_count() && pods_[id].pod != nullptr);
    return pods_[id];
  }
  PodId id_of(const Pod& pod) {
    if (!ids_) {
      ids_.emplace().reserve(pods_.size());
      for_each([this](PodId id, const BoundPod& each) { ids_->emplace(each.pod, id); });
    }
    return ids_->at(&pod);
  }
  PodId first_on(NodeId slot) const { return first_on_[slot]; }
  PodId id_count() const { return next_id(pods_); }

  /// Both call `visit(id, bound)`.
  template <class Visit>
  void for_each_on(NodeId slot, const Visit& visit) const {
    for (PodId id = first_on_[slot]; id != kNoPod; id = pods_[id].next_on_node) visit(id, pods_[id]);
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (PodId id = 0; id < id_count(); ++id) {
      if (pods_[id].pod != nullptr) visit(id, pods_[id]);
    }
  }

 private:
  AlignedVector<BoundPod> pods_;
  std::vector<PodId> unused_ids_;
  std::vector<PodId> first_on_;
  std::optional<absl::flat_hash_map<const Pod*, PodId>> ids_;  ///< Most solves never ask.
};

}  // namespace berth
