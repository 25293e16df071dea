// What the replay kernel is given and what it returns. A replay places a whole queue under one variant: some of the
// nodes, some weights and an order. Like Tables, a Job owns nothing, and points to host or to device memory.
#pragma once

#include <tuple>

#include "kernels/rules/tables.h"
#include "kernels/rules/topology.h"

namespace berth::replay {

/// A chunk is so many adjacent nodes, one for each lane of a warp. They agree on every label that pods spread over.
inline constexpr int kChunkNodes = 32;
using ChunkId = std::int32_t;
using LaneMask = std::uint32_t;

/// A mask's number in Job::masks.
using MaskId = std::int32_t;

/// Why a replay ended. For any reason but the first, the ordinary solver must take the variant.
enum class End : std::int32_t { kFinished, kMayPreempt, kStatefulSetWaits, kOutOfCells };

/// Pods that the scheduler cannot tell apart, and that change the cluster alike.
using KindId = std::int32_t;
struct Kind {
  ShapeId shape = 0;
  std::int32_t pods = 0;
  NodeId comes_with = kNoNode;  ///< If the variant lacks this node, the pods do not exist.
  NodeId pinned_to = kNoNode;
  MaskId eligible = 0;
  Range groups;  ///< None if the pods are not tried.
  Range subsets;
  Range terms;
  Range sources;
  Range charges;
  Range counted_in;
  std::int32_t cells = 0;        ///< A row has room for so many.
  std::int32_t cell_chunks = 0;  ///< The longest group, rounded up to whole vectors.
  End on_failure = End::kFinished;
  bool is_lenient = false;  ///< As TopologyRules::lenient.
};

/// The eligible nodes that have the same raw scores for taints, node affinity and images.
struct Subset {
  MaskId nodes;
  Range images;
  std::int32_t taints;
  std::int32_t affinity;
};

/// Its weight depends on how many nodes the variant has.
struct Image {
  std::int64_t bytes;
  std::int64_t holders;
};

/// A rule about other pods.
struct Term {
  enum class Role : std::int32_t { kExcludesNode, kExcludesDomain, kHardSpread, kSoftSpread };
  static constexpr std::int32_t kByDomain = -1;

  Role role;
  MaskId included;       ///< Pods on other nodes do not count.
  std::int32_t domains;  ///< Where its topology starts in Job::chunk_domains.
  /// Where each node is its own domain: the place of its count in Cell::levels.
  std::int32_t level_shift = kByDomain;
  Range counts;  ///< In a row, one for each domain. Empty if the levels are all that is needed.
  std::int32_t max_skew = 0;
  std::int32_t min_domains = 0;
  bool matches_self = false;

  BERTH_RULE bool is_by_node() const { return level_shift != kByDomain; }
};
inline constexpr DomainId kUnlabelledChunk = -1;

/// A term counts the pods of a counter.
struct Source {
  std::int32_t term;
  std::int32_t counter;
};

struct Counter {
  Range running;     ///< The nodes of its pods that run already.
  std::int32_t log;  ///< Where a replay lists the nodes of those that it places.
};

struct ColumnCharge {
  std::int64_t column;
  std::int64_t amount;
};

struct Variant {
  Range runs;            ///< Its order.
  std::int32_t weights;  ///< Where its profiles start in the scorings and the spread weights.
  std::int32_t nodes;    ///< Its mask's number in Job::presence.
  std::int32_t node_count;
};

struct Totals {
  std::uint64_t hash = 0;
  std::int32_t placed = 0;
  std::int32_t unplaced = 0;
  std::int32_t nodes_used = 0;
  End end = End::kFinished;

  /// Adds a pod's decision: the hash of its node's name, or 0 if it has none.
  BERTH_RULE void add(bool is_placed, std::uint64_t node_hash) {
    hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + node_hash + 1;
    placed += is_placed ? 1 : 0;
    unplaced += is_placed ? 0 : 1;
  }
};

/// Where an array lies in some memory.
template <class T>
struct Offset {
  std::int64_t bytes = 0;

  BERTH_RULE T* in(std::byte* memory) const { return reinterpret_cast<T*>(memory + bytes); }
};

/// The nodes of one group that have the same score, apart from what their resources add.
struct Cell {
  enum class Standing : std::int32_t { kRejected, kNotSpread, kSpread };

  Range chunks;          ///< The group's.
  std::uint64_t levels;  ///< The count on each of its nodes, for up to two terms.
  std::int32_t taints;
  std::int32_t affinity;
  std::int32_t image_score;
  std::int32_t nodes = 0;
  Key top = kInfeasible;  ///< The greatest of its bounds.

  // For the pod in hand.
  Key bonus = 0;
  double spread_parts = 0;
  std::int64_t spread_raw = 0;
  Standing standing = Standing::kRejected;
  std::int32_t padding = 0;
};
using CellId = std::uint16_t;

/// What a hard spreading term measures skew from.
struct LeastCount {
  std::int32_t count;
  std::int32_t domains_with_it;
  std::int32_t domains;
};

/// The memory of one replay. A row is what it keeps for one kind while that has pods to come.
struct Layout {
  std::int64_t bytes = 0;
  Offset<Totals> totals;
  Offset<std::int64_t> columns;
  Offset<NodeId> journal;             ///< The node of each placement.
  Offset<std::int32_t> latest_entry;  ///< For each node.
  Offset<Key> chunk_keys;             ///< For one chunk of the journal.
  Offset<NodeId> logs;
  Offset<std::int32_t> log_sizes;     ///< For each counter.
  Offset<std::int32_t> pods_left;     ///< For each kind.
  Offset<std::int32_t> row_of;        ///< Likewise.
  Offset<KindId> kind_in;             ///< For each row.
  Offset<std::int32_t> journal_read;  ///< Likewise.
  Offset<std::int32_t> cells_used;    ///< Likewise.
  Offset<std::byte> rows;
  std::int32_t row_count = 0;
  std::int64_t row_bytes = 0;

  // Within a row.
  Offset<Key> keys;           ///< For each node: its score from resources, and its tie-break.
  Offset<CellId> cell_of;     ///< Likewise.
  Offset<LaneMask> feasible;  ///< For each chunk.
  Offset<Cell> cells;
  Offset<Key> bounds;        ///< For each chunk of each cell. No member has a greater key.
  Offset<LaneMask> members;  ///< Likewise.
  Offset<std::int32_t> counts;
  Offset<LeastCount> least;       ///< For each term.
  Offset<std::int32_t> log_read;  ///< For each source.
};

struct Job {
  Tables tables;  ///< Only the columns, shapes, asks, curves and, for all of the variants, the scorings.
  Layout layout;
  std::int32_t column_count = 0;
  std::int32_t copies = 0;  ///< A power of two, and at least a chunk: see Placements::copy_for().

  std::span<const NodeId> node_of_rank;
  std::span<const std::uint64_t> name_hashes;
  std::span<const Word> masks;
  std::span<const DomainId> chunk_domains;
  std::span<const double> domain_weights;  ///< spread_weight() of each number.

  std::span<const Kind> kinds;
  std::span<const Range> groups;  ///< Adjacent chunks that agree on all of a kind's topologies.
  std::span<const Subset> subsets;
  std::span<const Image> images;
  std::span<const Term> terms;
  std::span<const Source> sources;
  std::span<const ColumnCharge> charges;
  std::span<const std::int32_t> counted_in;
  std::span<const Counter> counters;
  std::span<const NodeId> running;
  std::span<const KindId> pods;

  std::span<const Variant> variants;
  std::span<const Range> runs;  ///< Of pods.
  std::span<const std::int32_t> spread_weights;
  std::span<const Word> presence;

  auto arrays() {
    return std::tie(tables.columns, tables.shapes, tables.asks, tables.curves, tables.scorings, node_of_rank,
                    name_hashes, masks, chunk_domains, domain_weights, kinds, groups, subsets, images, terms, sources,
                    charges, counted_in, counters, running, pods, variants, runs, spread_weights, presence);
  }

  BERTH_RULE std::int32_t chunks() const { return tables.padded_nodes() / kChunkNodes; }
  BERTH_RULE const Word* mask(MaskId id) const { return tables.mask(masks.data(), id); }
  BERTH_RULE DomainId domain(const Term& term, ChunkId chunk) const { return chunk_domains[term.domains + chunk]; }
};

BERTH_RULE ChunkId chunk_of(NodeId node) { return static_cast<std::uint32_t>(node) / kChunkNodes; }
BERTH_RULE LaneMask lane_of(NodeId node) { return 1U << (static_cast<std::uint32_t>(node) % kChunkNodes); }
BERTH_RULE LaneMask lanes_in(const Word* mask, ChunkId chunk) {
  return static_cast<LaneMask>(mask[chunk >> 1] >> (chunk & 1) * kChunkNodes);
}

}  // namespace berth::replay
