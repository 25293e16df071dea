#include "host/encode/nodes/node_lookup.h"

namespace berth {

NodeLookup::NodeLookup(NodeTable& nodes, NodeIndex& index) : nodes_(nodes), index_(index) {
  const std::scoped_lock lock(index_.mutex());
  const auto has_nodes = [&](SetId set) { return !index.sets().members(set).empty(); };
  if (has_nodes(index.cordoned())) cordoned_ = index.cordoned();
  for (const NodeIndex::TaintLayer& layer : index.taint_layers()) {
    if (has_nodes(layer.nodes)) taint_layers_.push_back(&layer);
  }
}

SetId NodeLookup::named(Symbol name) {
  const std::scoped_lock lock(index_.mutex());
  return index_.named(name);
}

const NodeIndex::LabelSets& NodeLookup::label(Symbol key) {
  if (const auto* known = labels_.find(key)) return **known;
  const std::scoped_lock lock(index_.mutex());
  return *(labels_[key] = &index_.label(key));
}

const NodeIndex::NumberSets& NodeLookup::numbers(Symbol key) {
  const std::scoped_lock lock(index_.mutex());
  return index_.numbers(key);
}

NodeLookup::Images NodeLookup::images_of(const PodSpec& spec) {
  Images images;
  for (const auto* containers : {&spec.init_containers, &spec.containers}) {
    for (const Container& container : *containers) {
      if (const std::optional<Image> held = image(container.image)) images.push_back(*held);
    }
  }
  return images;
}

std::optional<NodeLookup::Image> NodeLookup::image(Symbol name) {
  const auto [entry, is_new] = images_.try_emplace(name);
  if (!is_new) return entry->second;
  const std::scoped_lock lock(index_.mutex());
  if (const auto image = index_.image(name)) {
    entry->second = {image->nodes, image->bytes, std::ssize(index_.sets().members(image->nodes))};
  }
  return entry->second;
}

NodeLookup::Resource NodeLookup::resource(Symbol name) {
  if (const Resource* known = resources_.find(name)) return *known;
  const std::scoped_lock lock(index_.mutex());
  const ResourceId id = nodes_.resource(name);
  return resources_[name] = {id, nodes_.most_allocatable(id)};
}

void NodeLookup::publish_new(SetId set) {
  if (set >= std::ssize(published_)) published_.resize(set + 1);
  const std::scoped_lock lock(index_.mutex());
  const std::span<const NodeId> members = index_.sets().members(index_.sets().publish(set));
  published_[set] = {next_id(members), members.size() == 1 ? members.front() : kNoNode};
}

}  // namespace berth
