#pragma once

#include <absl/container/node_hash_map.h>

#include <vector>

#include "host/encode/nodes/node_table.h"
#include "kernels/rules/topology.h"

namespace berth {

/// For each number from 0 up, a list of numbers.
class Lists {
 public:
  Lists() = default;
  /// From (list, item) pairs. Items keep their order.
  Lists(std::int32_t list_count, const std::vector<std::pair<std::int32_t, std::int32_t>>& pairs);

  std::int32_t size() const { return static_cast<std::int32_t>(starts_.size()) - 1; }
  std::span<const std::int32_t> operator[](std::int32_t list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }

 private:
  std::vector<std::int32_t> starts_;
  std::vector<std::int32_t> items_;
};

/// The nodes, divided by their value for one label.
struct Topology {
  /// How much a change of one domain's count disturbs, which decides how the solver follows it.
  enum class Grain : std::uint8_t {
    kNode,    ///< One node a domain, as with hostnames.
    kNarrow,  ///< Many small domains, as with racks.
    kBroad,   ///< A few large ones, as with zones.
  };

  Grain grain = Grain::kNode;
  bool by_node = false;  ///< Each node is its own domain, whatever its label says.
  /// A node without the label shares the domain of the empty value.
  std::vector<DomainId> domain_of;
  std::vector<Word> labelled;
  Lists labelled_nodes;  ///< By domain.

  std::int32_t domain_count() const { return labelled_nodes.size(); }
  /// As `domain_of`, without a read where it can.
  DomainId domain(NodeId node) const { return by_node ? node : domain_of[node]; }
  bool is_labelled(NodeId node) const { return contains(labelled.data(), node); }
};

/// The nodes in blocks of at most 64, whose members agree on having each of several topologies'
/// labels and, unless its grain is kNode, on their domain.
struct Partition {
  struct Place {
    std::int32_t block : 26;
    std::uint32_t index : 6;
  };

  static constexpr DomainId kNoLabel = -1;

  /// The block's domain in one of the topologies, or kNoLabel. If the grain is kNode, any other value means labelled.
  DomainId domain_of(std::int32_t block, std::int32_t topology) const {
    return block_domains[block * blocks_in_domain.size() + topology];
  }

  Lists blocks;
  std::vector<DomainId> block_domains;
  /// Blocks before this one are runs of adjacent nodes. The others hold the `scattered` nodes.
  std::int32_t first_scattered = 0;
  std::vector<Word> scattered;
  std::vector<Place> place_of;
  std::vector<Lists> blocks_in_domain;  ///< For each topology of narrow grain.
  /// A group is all the nodes that agree so. These are empty unless there are only a few.
  std::vector<std::vector<Word>> group_masks;
  std::vector<std::uint8_t> group_of;
};

/// Builds topologies and partitions on demand, and keeps them until a node's labels change.
class Topologies {
 public:
  explicit Topologies(const NodeTable& nodes) : nodes_(nodes) {}

  /// With no key, and `by_node`, every node counts as labelled.
  const Topology& topology(Symbol key, bool by_node);
  const Partition& partition(const std::vector<const Topology*>& topologies);

  void clear();

 private:
  const NodeTable& nodes_;
  absl::node_hash_map<std::pair<Symbol, bool>, Topology> topologies_;
  absl::node_hash_map<std::vector<const Topology*>, Partition> partitions_;
};

}  // namespace berth
