#pragma once

#include "host/rules/extensions.h"
#include "host/solver/reserve_context.h"
#include "host/solver/topology/topology_counts.h"

namespace berth {

/// One pod's try for a node. An ordinary pod has only the first five parts.
struct Attempt {
  const ReserveContext& context;
  const Pod& pod;
  const Pod& placed;  ///< The one that takes the node. It is another only in a Session.
  const EncodedPod& encoded;
  const TopologyCounts* counts;  ///< May be null if the rule set has no filters.

  std::span<const Word> domain;          ///< The nodes that its gang may use. Empty for all of them.
  NodeRejections* rejected = nullptr;    ///< By its host filters, if it has any.
  std::vector<const Nominee*> nominees;  ///< Those that it must leave room for, by node.
  bool heeds_nominees_anti_affinity = true;
  std::vector<Verdict> verdicts;  ///< The extenders'.

  const Shape& shape() const { return context.queue.tables().shapes[encoded.shape]; }
  const ShapeNotes& notes() const { return context.queue.notes(encoded.shape); }
  const Profile& profile() const { return context.config.profile(shape().scoring); }
};

/// A node of the solver's state, with the pods that a trial has moved.
class SlotView final : public NodeView {
 public:
  SlotView(const ReserveContext& context, NodeId slot, std::span<const MovedPod> moved = {})
      : NodeView(*context.state.nodes().last_node(slot)), context_(&context), slot_(slot), moved_(moved) {}

  std::int64_t held(Symbol resource) const override {
    const std::optional<ResourceId> id = context_->state.nodes().find_resource(resource);
    if (!id) return 0;
    const Tables& tables = context_->queue.tables();
    std::int64_t amount = tables.column(allocatable_column(*id))[slot_] - tables.column(free_column(*id))[slot_];
    for (const auto& [info, pods] : moved_) amount += pods * info->takes(free_column(*id));
    return amount;
  }

 private:
  const ReserveContext* context_;
  NodeId slot_;
  std::span<const MovedPod> moved_;
};

}  // namespace berth
