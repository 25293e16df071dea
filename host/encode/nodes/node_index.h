#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <mutex>

#include "host/encode/nodes/node_sets.h"
#include "host/encode/nodes/node_table.h"

namespace berth {

/// The sets of present nodes that have each label, taint and image. A label key is indexed when a
/// pod first asks about it.
class NodeIndex {
 public:
  struct LabelSets {
    SetId with_key = NodeSets::kEmpty;
    absl::flat_hash_map<Symbol, SetId> with_value;
  };
  /// Each node's first taint of one effect, or its second, and so on. A pod then needs a few sets for each of a few
  /// layers, however many different taints there are.
  struct TaintLayer {
    TaintEffect effect;
    std::int32_t depth;
    SetId nodes = NodeSets::kEmpty;
    /// By a toleration's key, which may be empty, and its value, which is absent for any.
    absl::flat_hash_map<std::pair<Symbol, std::optional<Symbol>>, SetId> tolerated_by;
  };
  /// By the number of low bits that are left out, and the rest of a label's value as an ordered_bits().
  using NumberSets = absl::flat_hash_map<std::pair<int, std::uint64_t>, SetId>;
  static constexpr int kDigitBits = 4;
  static std::uint64_t ordered_bits(std::int64_t number) { return static_cast<std::uint64_t>(number) ^ 1ULL << 63; }
  struct ImageSet {
    SetId nodes;
    /// As the holder with the first name reports it, which is the one a starting scheduler sees first.
    std::int64_t bytes;
  };

  explicit NodeIndex(const NodeTable& nodes) : nodes_(nodes) {}

  void add(NodeId slot, const Node& node) { update(slot, node, &NodeSets::insert); }
  void remove(NodeId slot, const Node& node) { update(slot, node, &NodeSets::erase); }

  SetId present() const { return present_; }
  SetId cordoned() const { return cordoned_; }
  SetId named(Symbol name);
  const LabelSets& label(Symbol key);
  const NumberSets& numbers(Symbol key);
  std::span<const TaintLayer> taint_layers() const { return taint_layers_; }
  std::optional<ImageSet> image(Symbol name);

  /// For NodeLookup.
  std::mutex& mutex() { return mutex_; }
  NodeSets& sets() { return sets_; }
  const NodeSets& sets() const { return sets_; }

 private:
  using Change = void (NodeSets::*)(SetId, NodeId);
  struct Image {
    SetId nodes = NodeSets::kEmpty;
    std::optional<std::int64_t> bytes;
  };

  void update(NodeId slot, const Node& node, Change change);
  void update_label(LabelSets& label, NodeId slot, Symbol value, Change change);
  void update_number(NumberSets& sets, NodeId slot, const Symbol* value, Change change);
  void update_taints(NodeId slot, std::span<const Taint> taints, Change change);
  SetId created(SetId& set) { return set == NodeSets::kEmpty ? set = sets_.create() : set; }

  const NodeTable& nodes_;
  std::mutex mutex_;
  NodeSets sets_;
  SetId present_ = sets_.create();
  SetId cordoned_ = sets_.create();
  absl::flat_hash_map<NodeId, SetId> alone_;
  absl::node_hash_map<Symbol, LabelSets> labels_;
  absl::node_hash_map<Symbol, NumberSets> numbers_;
  std::vector<TaintLayer> taint_layers_;
  absl::flat_hash_map<Symbol, Image> images_;
};

}  // namespace berth
