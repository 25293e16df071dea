#pragma once

#include "host/encode/nodes/topologies.h"
#include "kernels/replay/job.h"

namespace berth::replay {

/// A topology as a term sees it. By node, all that matters to a chunk is whether it has the label.
struct Division {
  const Topology* topology;
  bool is_by_node;

  bool operator==(const Division&) const = default;
  DomainId domain_of(NodeId slot) const {
    return !topology->is_labelled(slot) ? kUnlabelledChunk : is_by_node ? 0 : topology->domain_of[slot];
  }
  std::int32_t domain_count() const { return is_by_node ? 1 : topology->domain_count(); }
};

/// The kernel's numbers for the nodes. Each chunk lies within one domain of every division, so some have gaps.
class Chunks {
 public:
  /// Throws NotCovered if there would be far more gaps than nodes.
  Chunks(const NodeTable& nodes, std::vector<Division> divisions);

  /// With gaps, and in whole words.
  std::int32_t padded_nodes() const { return static_cast<std::int32_t>(slots_.size()); }
  std::int32_t size() const { return padded_nodes() / kChunkNodes; }
  /// Both give kNoNode where there is none.
  NodeId slot_of(NodeId node) const { return slots_[node]; }
  NodeId node_in(NodeId slot) const { return nodes_[slot]; }

  DomainId domain_of(ChunkId chunk, const Division& division) const;
  /// The longest runs of chunks that these divisions do not tell apart.
  std::vector<Range> groups(std::span<const Division> divisions) const;
  /// The same nodes as in a mask of slots.
  std::vector<Word> renumber(std::span<const Word> slots) const;

 private:
  std::vector<NodeId> slots_;
  std::vector<NodeId> nodes_;
};

}  // namespace berth::replay
