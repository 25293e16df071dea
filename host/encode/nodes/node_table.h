#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <vector>

#include "host/model/node.h"
#include "kernels/aligned.h"
#include "kernels/rules/tables.h"

namespace berth {

/// What a pod takes from its node's columns, besides its place among the node's pods.
struct Charge {
  struct Part {
    Column column;
    std::int64_t amount;
  };
  absl::InlinedVector<Part, 4> parts;

  std::int64_t amount(Column column) const {
    const auto found = std::ranges::find(parts, column, &Part::column);
    return found != parts.end() ? found->amount : 0;
  }
};

/// The nodes as columns. A name keeps its slot while its node is absent, because pods may still
/// name it, and they count again if it returns.
class NodeTable {
 public:
  NodeTable();

  /// Finds the name's slot, or gives it one.
  NodeId slot_for(Symbol name);
  NodeId find_slot(Symbol name) const;
  void reserve(std::size_t slots);

  std::int32_t slot_count() const { return static_cast<std::int32_t>(slots_.size()); }
  std::int32_t padded_slots() const { return padded_slots_; }
  std::int32_t node_count() const { return node_count_; }
  Symbol name(NodeId slot) const { return slots_[slot].name; }
  bool is_present(NodeId slot) const { return slots_[slot].present; }
  /// The slot's node, even if it has been removed. Null if it never had one.
  const NodePtr& last_node(NodeId slot) const { return slots_[slot].node; }

  void set(NodeId slot, NodePtr node);
  void remove(NodeId slot);

  std::int64_t amount(Column column, NodeId slot) const { return columns_[column * stride() + slot]; }
  /// Adds a pod, or with `pods` = -1 removes one. Throws InputError if the sums grow too large.
  void charge(NodeId slot, const Charge& charge, int pods);

  /// Asks for the cells that every charge writes.
  void prefetch(NodeId slot) const {
    for (const Column column : {kTieBreakColumn, nonzero_free_column(kCpu), nonzero_free_column(kMemory),
                                free_column(kCpu), free_column(kMemory), free_column(kPods)}) {
      __builtin_prefetch(&columns_[column * stride() + slot]);
      __builtin_prefetch(&rough_columns_[column * stride() + slot]);
    }
    __builtin_prefetch(&columns_[allocatable_column(kPods) * stride() + slot]);
    __builtin_prefetch(&slots_[slot]);
  }

  ResourceId resource(Symbol name);
  /// All at once, since each new column may move the others.
  void add_resources_of(std::span<const NodePtr> nodes);
  std::optional<ResourceId> find_resource(Symbol name) const;
  Symbol resource_name(ResourceId resource) const { return resources_[resource].name; }
  /// No node has ever offered more.
  std::int64_t most_allocatable(ResourceId resource) const { return resources_[resource].most_allocatable; }

  /// Ranks the slots that were added. Keys are meaningless until it has run.
  void rank_names();
  NodeId node_of(Key key) const { return by_name_[name_rank_of(key)]; }

  void fill(Tables& tables) const;

  /// Whether each slot offers as much, and has as much free, as in the other table.
  bool has_amounts_of(NodeTable& other);

 private:
  struct Slot {
    Symbol name;
    NodePtr node;
    bool present = false;
  };
  struct Resource {
    Symbol name;
    std::int64_t most_allocatable = 0;
  };

  std::int64_t& cell(Column column, NodeId slot) { return columns_[column * stride() + slot]; }
  void add_free(Column column, NodeId slot, std::int64_t amount) {
    rough_columns_[column * stride() + slot] = static_cast<float>(cell(column, slot) += amount);
  }
  /// Columns that were a multiple of 4 KiB apart would compete for the same cache sets.
  std::int64_t stride() const { return padded_slots_ + 16; }
  Column column_count() const { return allocatable_column(static_cast<ResourceId>(resources_.size())); }
  ResourceId number_resource(Symbol name);
  void add_missing_columns();
  void set_allocatable(NodeId slot, ResourceId resource, std::int64_t amount);
  void set_tie_break(NodeId slot, std::int32_t name_rank);

  std::vector<Slot> slots_;
  absl::flat_hash_map<Symbol, NodeId> slot_of_;
  std::vector<NodeId> by_name_;
  std::int32_t node_count_ = 0;
  std::int32_t padded_slots_ = kTileNodes;

  std::vector<Resource> resources_;
  absl::flat_hash_map<Symbol, ResourceId> resource_ids_;
  AlignedVector<std::int64_t> columns_;
  AlignedVector<float> rough_columns_;
};

}  // namespace berth
