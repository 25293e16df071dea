#pragma once

#include "host/encode/nodes/node_table.h"
#include "host/model/plugins.h"
#include "host/model/reason.h"
#include "host/solver/node_masks.h"

namespace berth {

/// The nodes that one plugin rejects for one reason.
struct RejectedNodes {
  Plugin plugin;
  Objection objection;
  std::vector<Word> mask;
};

/// The nodes that the host filters reject for one pod. The masks' memory serves one pod after another.
class NodeRejections {
 public:
  explicit NodeRejections(const NodeTable& nodes) : nodes_(nodes) {}

  const NodeTable& nodes() const { return nodes_; }
  std::span<const RejectedNodes> all() const { return std::span(entries_).first(used_); }
  void clear() { used_ = 0; }

  /// The mask in which to set bits. At first it has none.
  std::span<Word> mask_for(Plugin plugin, const Objection& objection) {
    for (RejectedNodes& each : std::span(entries_).first(used_)) {
      if (each.plugin == plugin && each.objection == objection) return each.mask;
    }
    if (used_ == entries_.size()) entries_.emplace_back();
    RejectedNodes& added = entries_[used_++];
    added.plugin = plugin;
    added.objection = objection;
    added.mask.assign(nodes_.padded_slots() / kWordBits, 0);
    return added.mask;
  }

  bool rejects(NodeId node) const {
    return std::ranges::any_of(all(), [node](const RejectedNodes& each) { return contains(each.mask.data(), node); });
  }

 private:
  const NodeTable& nodes_;
  std::vector<RejectedNodes> entries_;
  std::size_t used_ = 0;
};

}  // namespace berth
