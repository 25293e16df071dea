#include "host/encode/nodes/node_index.h"

namespace berth {

void NodeIndex::update(NodeId slot, const Node& node, Change change) {
  (sets_.*change)(present_, slot);
  if (node.unschedulable) (sets_.*change)(cordoned_, slot);
  if (const auto alone = alone_.find(slot); alone != alone_.end()) (sets_.*change)(alone->second, slot);
  for (auto& [key, label] : labels_) {
    if (const Symbol* value = node.labels.find(key)) update_label(label, slot, *value, change);
  }
  for (const Taint& taint : node.taints) {
    SetId& set = taint_sets_[taint];
    if (set == NodeSets::kEmpty) taints_.push_back({taint, created(set)});
    (sets_.*change)(set, slot);
  }
  for (const NodeImage& held : node.images) {
    Image& image = images_[held.name];
    (sets_.*change)(created(image.nodes), slot);
    image.bytes.reset();
  }
}

void NodeIndex::update_label(LabelSets& label, NodeId slot, Symbol value, Change change) {
  (sets_.*change)(label.with_key, slot);
  (sets_.*change)(created(label.with_value[value]), slot);
}

SetId NodeIndex::named(Symbol name) {
  const NodeId slot = nodes_.find_slot(name);
  if (slot == kNoNode || !nodes_.is_present(slot)) return NodeSets::kEmpty;
  SetId& set = alone_[slot];
  if (set == NodeSets::kEmpty) sets_.insert(created(set), slot);
  return set;
}

const NodeIndex::LabelSets& NodeIndex::label(Symbol key) {
  LabelSets& label = labels_[key];
  if (label.with_key != NodeSets::kEmpty) return label;
  created(label.with_key);
  for (NodeId slot = 0; slot < nodes_.slot_count(); ++slot) {
    const Symbol* value = nodes_.is_present(slot) ? nodes_.last_node(slot)->labels.find(key) : nullptr;
    if (value != nullptr) update_label(label, slot, *value, &NodeSets::insert);
  }
  return label;
}

std::optional<NodeIndex::ImageSet> NodeIndex::image(Symbol name) {
  const auto found = images_.find(name);
  if (found == images_.end() || sets_.members(found->second.nodes).empty()) return std::nullopt;
  Image& image = found->second;
  if (!image.bytes) {
    const NodeId first =
        std::ranges::min(sets_.members(image.nodes), {}, [&](NodeId slot) { return nodes_.name(slot).text(); });
    image.bytes = std::ranges::find(nodes_.last_node(first)->images, name, &NodeImage::name)->bytes;
  }
  return ImageSet{image.nodes, *image.bytes};
}

}  // namespace berth
