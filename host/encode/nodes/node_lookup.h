#pragma once

#include "host/encode/nodes/node_index.h"
#include "host/model/pod.h"

namespace berth {

/// One thread's way into the node table and its index, both of which build parts of themselves on
/// demand. It remembers what it was told, and so takes the lock only for a new question.
class NodeLookup {
 public:
  struct Image {
    SetId nodes;
    std::int64_t bytes;
    std::int64_t holders;
  };
  using Images = absl::InlinedVector<Image, 2>;
  struct Resource {
    ResourceId id;
    std::int64_t most_allocatable;
  };

  NodeLookup(NodeTable& nodes, NodeIndex& index);

  std::int32_t node_count() const { return nodes_.node_count(); }
  SetId present() const { return index_.present(); }
  /// NodeSets::kEmpty if no node is.
  SetId cordoned() const { return cordoned_; }
  /// Those that some node has.
  std::span<const NodeIndex::TaintLayer* const> taint_layers() const { return taint_layers_; }

  SetId named(Symbol name);
  const NodeIndex::LabelSets& label(Symbol key);
  const NodeIndex::NumberSets& numbers(Symbol key);
  /// One for each container whose image some node has.
  Images images_of(const PodSpec& spec);
  Resource resource(Symbol name);

  /// Makes the set readable by kernels.
  SetId publish(SetId set) {
    if (set >= std::ssize(published_) || published_[set].size < 0) publish_new(set);
    return set;
  }
  /// Of a published set: its only node, or kNoNode.
  NodeId sole_member(SetId set) const { return published_[set].sole_member; }
  std::int32_t size_of(SetId set) { return published_[publish(set)].size; }

 private:
  struct Published {
    std::int32_t size = -1;
    NodeId sole_member = kNoNode;
  };

  std::optional<Image> image(Symbol name);
  void publish_new(SetId set);

  NodeTable& nodes_;
  NodeIndex& index_;
  SetId cordoned_ = NodeSets::kEmpty;
  std::vector<const NodeIndex::TaintLayer*> taint_layers_;
  SymbolMap<const NodeIndex::LabelSets*> labels_;
  absl::flat_hash_map<Symbol, std::optional<Image>> images_;
  SymbolMap<Resource> resources_;
  std::vector<Published> published_;  ///< By set.
};

}  // namespace berth
