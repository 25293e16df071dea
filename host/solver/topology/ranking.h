// The nodes that a shape fits, grouped so that the best is found without visiting them.
//
// Topology scores change with every placement, but they are equal for nodes with equal readings:
//
//   spread group  nodes that the rule set's filters and spreading treat alike
//   affinity group     those of a spread group with the same pod affinity score; a heap of slices
//   slice     those of a affinity group within one block of the partition; a bit mask
//
// A broad domain is part of a spread group's identity, so its count can change without moving anything.
// A narrow domain's change moves its few slices, and a node's own change moves the node.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <bit>

#include "host/solver/topology/topology_counts.h"

namespace berth {

class Ranking {
 public:
  /// For each term: kUnlabelled, a broad domain, or else the reading.
  using Signature = absl::InlinedVector<Reading, 6>;

  struct AffinityGroupEntry {
    std::int64_t preference;  ///< The raw pod affinity score, less that of broad domains.
    std::int32_t affinity_group;
  };

  struct SpreadGroup {
    Signature signature;
    std::int32_t nodes = 0;
    std::vector<AffinityGroupEntry> affinity_groups;  ///< Most preferred first.
    /// A bit for each domain of each soft constraint in which the spread group has a node.
    std::vector<Word> domains;
    std::vector<std::int32_t> slices_in_domain;
  };

  Ranking(const TopologyCounts& counts, const NodeTable& nodes, const HostKernels& host)
      : counts_(counts), nodes_(nodes), host_(host) {}

  /// Ranks the nodes whose key is not kInfeasible, all of which are `eligible`. From here on, keys change only through
  /// set_key(). The array must go on for a word's worth of keys past the last node.
  /// Only the `counted` nodes have a count of their own.
  void build(std::span<const NodeId> counted, const Word* eligible, Key* keys);

  /// Follows changed counts. Call it before set_key().
  void regroup(std::span<const TopologyCounts::Change> changes);

  void set_key(NodeId node, Key key) {
    const Key old = std::exchange(keys_[node], key);
    // A key that only falls leaves its slice's bound too high, which best_in() puts right if it matters.
    if (key > old || (key == kInfeasible && old != kInfeasible)) follow_key(node, old);
  }

  struct Survey {
    std::vector<Word> feasible;
    Key best = kInfeasible;
  };
  Survey survey() const;
  /// For when every key has been written anew. False, and the ranking is void, if more than `most_moves` nodes have
  /// joined or left those that were `feasible`.
  bool follow_all_keys(std::span<const Word> feasible, std::int64_t most_moves);

  std::span<const std::int32_t> spread_groups() const { return occupied_; }
  const SpreadGroup& spread_group(std::int32_t id) const { return spread_groups_[id]; }
  /// The words of SpreadGroup::domains that belong to a soft constraint whose grain is not kNode.
  Range domain_words(std::int32_t term) const { return domain_words_[term]; }

  template <class Visit>
  void for_each_key(std::int32_t affinity_group, const Visit& visit) const {
    for (const HeapEntry& entry : affinity_groups_[affinity_group].heap) {
      const BlockSlice& slice = slices_[entry.slice];
      for (Word left = slice.members; left != 0; left &= left - 1)
        visit(keys_[partition_->blocks[slice.block][std::countr_zero(left)]]);
    }
  }

  /// No node has a greater key.
  Key ceiling() const { return ceiling_; }
  /// The affinity group's greatest key, or any key up to `floor` if it is no greater than that.
  Key best_in(std::int32_t affinity_group, Key floor);

 private:
  static constexpr std::int32_t kNone = -1;

  struct BlockSlice {
    Word members;
    std::int32_t block;
    std::int32_t affinity_group;
    std::int32_t place_in_heap;
    std::int32_t next_in_block;
    bool has_own_counts;  ///< Of topologies whose grain is kNode.
  };
  struct HeapEntry {
    Key bound;  ///< At least the greatest key in the slice.
    std::int32_t slice;
  };
  struct AffinityGroup {
    std::int32_t spread_group = kNone;
    std::vector<HeapEntry> heap;
  };

  /// Ranking a row looks one up for each block, and the library's hash and comparison of a range are not inlined.
  struct BySignature {
    std::size_t operator()(const Signature& signature) const {
      std::uint64_t folded = 0;
      for (const Reading reading : signature) folded = std::rotl(folded, 11) + static_cast<std::uint64_t>(reading);
      return absl::HashOf(folded);
    }
    bool operator()(const Signature& a, const Signature& b) const { return std::ranges::equal(a, b, std::equal_to{}); }
  };

  void reset(const TopologyRules& rules);

  std::vector<KeySummary> summarise_blocks(const Word* eligible) const;
  Key best_of(const BlockSlice& slice) const;
  void follow_key(NodeId node, Key old);
  void insert(NodeId node);
  bool erase(NodeId node);
  void add_slice(const BlockSlice& slice, Key bound);
  std::int32_t* link_to_slice_of(NodeId node);
  NodeId first_node(const BlockSlice& slice) const;

  std::int32_t affinity_group_for(std::int32_t block, NodeId node);
  std::int32_t add_spread_group(const Signature& signature);
  void attach(std::int32_t slice, std::int32_t affinity_group, Key bound);
  Key detach(std::int32_t slice);
  void count_domains(const BlockSlice& slice, SpreadGroup& spread_group, int change);
  void retire(std::int32_t affinity_group);
  void sift(std::vector<HeapEntry>& heap, std::int32_t place, HeapEntry entry);

  const TopologyCounts& counts_;
  const NodeTable& nodes_;
  const HostKernels& host_;
  const Partition* partition_ = nullptr;
  Key* keys_ = nullptr;
  Key ceiling_ = kInfeasible;

  std::vector<std::int32_t> first_in_block_;
  std::vector<BlockSlice> slices_;
  std::vector<AffinityGroup> affinity_groups_;
  std::vector<SpreadGroup> spread_groups_;
  std::vector<std::int32_t> unused_slices_;
  std::vector<std::int32_t> unused_affinity_groups_;
  std::vector<std::int32_t> unused_spread_groups_;
  std::vector<std::int32_t> occupied_;
  absl::flat_hash_map<Signature, std::int32_t, BySignature, BySignature> spread_group_ids_;
  std::vector<Range> domain_words_;
  std::int32_t domain_word_count_ = 0;
  std::vector<NodeId> displaced_;
  Signature signature_;
};

}  // namespace berth
