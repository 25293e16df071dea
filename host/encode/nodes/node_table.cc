#include "host/encode/nodes/node_table.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/encode/ids.h"

namespace berth {
namespace {

constexpr std::size_t kMaxResources = 1000;

}  // namespace

NodeTable::NodeTable() {
  for (const Symbol name : {names::kCpu, names::kMemory, names::kPods}) resource(name);
}

NodeId NodeTable::find_slot(Symbol name) const {
  const auto found = slot_of_.find(name);
  return found == slot_of_.end() ? kNoNode : found->second;
}

NodeId NodeTable::slot_for(Symbol name) {
  if (const NodeId known = find_slot(name); known != kNoNode) return known;
  reserve(slots_.size() + 1);
  slot_of_.emplace(name, slot_count());
  slots_.push_back({name});
  return slot_count() - 1;
}

void NodeTable::reserve(std::size_t slots) {
  if (slots <= static_cast<std::size_t>(padded_slots_)) return;
  if (slots > kMaxNodes) throw InputError(fmt::format("there are more nodes than the limit of {}", kMaxNodes));
  const std::int64_t old_stride = stride();
  padded_slots_ = static_cast<std::int32_t>((slots + kTileNodes - 1) / kTileNodes * kTileNodes);
  const auto widen = [&](auto& columns) {
    const auto old = std::exchange(columns, {});
    columns.resize(column_count() * stride());
    for (Column column = 0; column < column_count(); ++column) {
      std::copy_n(&old[column * old_stride], slots_.size(), &columns[column * stride()]);
    }
  };
  widen(columns_);
  widen(rough_columns_);
  slot_of_.reserve(padded_slots_);
}

std::optional<ResourceId> NodeTable::find_resource(Symbol name) const {
  const auto found = resource_ids_.find(name);
  return found != resource_ids_.end() ? std::optional(found->second) : std::nullopt;
}

ResourceId NodeTable::number_resource(Symbol name) {
  if (const std::optional<ResourceId> known = find_resource(name)) return *known;
  if (resources_.size() == kMaxResources) {
    throw InputError(
        fmt::format("{}: there are more kinds of resource than the limit of {}", name.text(), kMaxResources));
  }
  resource_ids_.emplace(name, next_id(resources_));
  resources_.push_back({name});
  return next_id(resources_) - 1;
}

void NodeTable::add_missing_columns() {
  columns_.resize(column_count() * stride());
  rough_columns_.resize(columns_.size());
}

ResourceId NodeTable::resource(Symbol name) {
  const ResourceId id = number_resource(name);
  if (std::ssize(columns_) < column_count() * stride()) add_missing_columns();
  return id;
}

void NodeTable::add_resources_of(std::span<const NodePtr> nodes) {
  for (const NodePtr& node : nodes) {
    for (const auto& [name, quantity] : node->allocatable) {
      if (is_tracked(name)) number_resource(name);
    }
  }
  add_missing_columns();
}

void NodeTable::set_allocatable(NodeId slot, ResourceId resource, std::int64_t amount) {
  const std::int64_t gain = amount - std::exchange(cell(allocatable_column(resource), slot), amount);
  rough_columns_[allocatable_column(resource) * stride() + slot] = amount > 0 ? 1 / static_cast<float>(amount) : 0;
  add_free(free_column(resource), slot, gain);
  if (resource == kCpu || resource == kMemory) add_free(nonzero_free_column(resource), slot, gain);
  resources_[resource].most_allocatable = std::max(resources_[resource].most_allocatable, amount);
}

void NodeTable::set(NodeId slot, NodePtr node) {
  if (slots_[slot].node) {
    for (ResourceId each = 0; each < next_id(resources_); ++each) set_allocatable(slot, each, 0);
  }
  for (const auto& [name, quantity] : node->allocatable) {
    if (is_tracked(name) || name == names::kPods) set_allocatable(slot, resource(name), quantity.amount(name));
  }
  slots_[slot].node = std::move(node);
  if (!std::exchange(slots_[slot].present, true)) ++node_count_;
}

void NodeTable::remove(NodeId slot) {
  if (std::exchange(slots_[slot].present, false)) --node_count_;
}

void NodeTable::charge(NodeId slot, const Charge& charge, int pods) {
  for (const auto [column, amount] : charge.parts) {
    if (cell(column, slot) - pods * amount < -2 * kMaxAmount) {
      throw InputError(fmt::format("Node {}: its pods' requests add up past the limit of 2^62", name(slot).text()));
    }
  }
  for (const auto [column, amount] : charge.parts) add_free(column, slot, -pods * amount);
  add_free(free_column(kPods), slot, -pods);
  set_tie_break(slot, name_rank_of(cell(kTieBreakColumn, slot)));
}

void NodeTable::set_tie_break(NodeId slot, std::int32_t name_rank) {
  const Key tie = tie_break(cell(allocatable_column(kPods), slot) - cell(free_column(kPods), slot), name_rank);
  cell(kTieBreakColumn, slot) = tie;
  rough_columns_[kTieBreakColumn * stride() + slot] = static_cast<float>(rough_tie_break(tie, kRoughByName));
}

void NodeTable::rank_names() {
  const NodeId ranked = next_id(by_name_);
  if (ranked == slot_count()) return;
  std::vector<std::pair<std::string_view, NodeId>> named;
  named.reserve(slots_.size());
  for (const NodeId slot : by_name_) named.emplace_back(name(slot).text(), slot);
  for (NodeId slot = ranked; slot < slot_count(); ++slot) named.emplace_back(name(slot).text(), slot);
  std::sort(named.begin() + ranked, named.end());
  std::ranges::inplace_merge(named, named.begin() + ranked);

  by_name_.clear();
  for (const auto& [text, slot] : named) {
    set_tie_break(slot, next_id(by_name_));
    by_name_.push_back(slot);
  }
}

void NodeTable::fill(Tables& tables) const {
  tables.word_count = padded_slots_ / kWordBits;
  tables.column_stride = stride();
  tables.columns = columns_;
  tables.rough_columns = rough_columns_;
}

bool NodeTable::has_amounts_of(NodeTable& other) {
  const auto are_equal = [&](Column own, Column theirs) {
    return std::equal(&cell(own, 0), &cell(own, slot_count()), &other.cell(theirs, 0));
  };
  for (ResourceId own = 0; own < next_id(resources_); ++own) {
    const ResourceId theirs = other.resource(resources_[own].name);
    if (!are_equal(allocatable_column(own), allocatable_column(theirs)) ||
        !are_equal(free_column(own), free_column(theirs)))
      return false;
    if (own <= kMemory && !are_equal(nonzero_free_column(own), nonzero_free_column(own))) return false;
  }
  return true;
}

}  // namespace berth
