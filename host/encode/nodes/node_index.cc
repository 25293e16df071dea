#include "host/encode/nodes/node_index.h"

namespace berth {

void NodeIndex::update(NodeId slot, const Node& node, Change change) {
  (sets_.*change)(present_, slot);
  if (node.unschedulable) (sets_.*change)(cordoned_, slot);
  if (const auto alone = alone_.find(slot); alone != alone_.end()) (sets_.*change)(alone->second, slot);
  for (auto& [key, label] : labels_) {
    if (const Symbol* value = node.labels.find(key)) update_label(label, slot, *value, change);
  }
  for (auto& [key, sets] : numbers_) update_number(sets, slot, node.labels.find(key), change);
  update_taints(slot, node.taints, change);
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

void NodeIndex::update_number(NumberSets& sets, NodeId slot, const Symbol* value, Change change) {
  const std::optional<std::int64_t> number = value != nullptr ? parse_integer(value->text()) : std::nullopt;
  for (int shift = 0; number && shift < 64; shift += kDigitBits)
    (sets_.*change)(created(sets[{shift, ordered_bits(*number) >> shift}]), slot);
}

void NodeIndex::update_taints(NodeId slot, std::span<const Taint> taints, Change change) {
  std::array<std::int32_t, 4> depths{};
  for (const Taint& taint : taints) {
    const std::int32_t depth = depths[static_cast<int>(taint.effect)]++;
    auto layer = std::ranges::find(taint_layers_, std::pair(taint.effect, depth),
                                   [](const TaintLayer& each) { return std::pair(each.effect, each.depth); });
    if (layer == taint_layers_.end()) layer = taint_layers_.insert(layer, {taint.effect, depth});
    for (const Symbol key : {taint.key, Symbol()}) {
      for (const std::optional<Symbol> value : {std::optional(taint.value), std::optional<Symbol>()})
        (sets_.*change)(created(layer->tolerated_by[{key, value}]), slot);
    }
    layer->nodes = layer->tolerated_by.at({Symbol(), std::nullopt});
  }
}

const NodeIndex::NumberSets& NodeIndex::numbers(Symbol key) {
  const auto [entry, is_new] = numbers_.try_emplace(key);
  for (NodeId slot = 0; is_new && slot < nodes_.slot_count(); ++slot) {
    if (nodes_.is_present(slot))
      update_number(entry->second, slot, nodes_.last_node(slot)->labels.find(key), &NodeSets::insert);
  }
  return entry->second;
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
