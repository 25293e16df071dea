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
  struct TaintSet {
    Taint taint;
    SetId nodes;
  };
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
  std::span<const TaintSet> taints() const { return taints_; }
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
  SetId created(SetId& set) { return set == NodeSets::kEmpty ? set = sets_.create() : set; }

  const NodeTable& nodes_;
  std::mutex mutex_;
  NodeSets sets_;
  SetId present_ = sets_.create();
  SetId cordoned_ = sets_.create();
  absl::flat_hash_map<NodeId, SetId> alone_;
  absl::node_hash_map<Symbol, LabelSets> labels_;
  std::vector<TaintSet> taints_;
  absl::flat_hash_map<Taint, SetId> taint_sets_;
  absl::flat_hash_map<Symbol, Image> images_;
};

}  // namespace berth
