#include "host/encode/nodes/topologies.h"

#include <numeric>

#include "host/encode/ids.h"

namespace berth {
namespace {

using Pairs = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// A broad domain costs a little for every pod, and a narrow one its size whenever its count changes.
Topology::Grain grain_of(std::int64_t domains, std::int64_t nodes) {
  constexpr std::int64_t kBalance = 16;
  return domains * domains <= std::max(nodes / kBalance, kBalance) ? Topology::Grain::kBroad : Topology::Grain::kNarrow;
}

Topology build_topology(const NodeTable& nodes, Symbol key, bool by_node) {
  Topology topology{.by_node = by_node};
  topology.domain_of.resize(nodes.padded_slots());
  topology.labelled.resize(nodes.padded_slots() / kWordBits);
  absl::flat_hash_map<Symbol, DomainId> domains{{Symbol(), 0}};
  Pairs members;
  members.reserve(nodes.slot_count());
  for (NodeId slot = 0; slot < nodes.slot_count(); ++slot) {
    const NodePtr& node = nodes.last_node(slot);
    const Symbol* value = !node ? nullptr : key.empty() ? &key : node->labels.find(key);
    if (by_node) topology.domain_of[slot] = slot;
    if (value == nullptr) continue;
    if (!by_node) topology.domain_of[slot] = domains.try_emplace(*value, next_id(domains)).first->second;
    topology.labelled[word_of(slot)] |= bit_of(slot);
    members.emplace_back(topology.domain_of[slot], slot);
  }
  topology.labelled_nodes = Lists(by_node ? nodes.padded_slots() : next_id(domains), members);
  if (!by_node && domains.size() != members.size() + 1) topology.grain = grain_of(next_id(domains), nodes.slot_count());
  return topology;
}

/// Numbers the groups of nodes that no topology tells apart, and lists their members.
Lists group_nodes(const NodeTable& nodes, const std::vector<const Topology*>& topologies) {
  Pairs grouped;
  for (NodeId slot = 0; slot < nodes.slot_count(); ++slot) {
    if (nodes.last_node(slot)) grouped.emplace_back(0, slot);
  }
  std::int32_t groups = 1;
  for (const Topology* topology : topologies) {
    absl::flat_hash_map<std::pair<std::int32_t, DomainId>, std::int32_t> refined;
    for (auto& [group, slot] : grouped) {
      const DomainId domain = topology->grain == Topology::Grain::kNode ? 0 : topology->domain_of[slot];
      group = refined.try_emplace({group, topology->is_labelled(slot) ? domain : -1}, next_id(refined)).first->second;
    }
    groups = next_id(refined);
  }
  return {groups, grouped};
}

using Block = std::vector<NodeId>;

/// Long runs of adjacent nodes get blocks of their own, which vector instructions can read.
void cut_into_blocks(std::span<const NodeId> group, std::vector<Block>& runs, std::vector<Block>& scattered) {
  constexpr std::size_t kShortestRun = 24;
  const std::size_t earlier = scattered.size();
  for (std::size_t length = 0; !group.empty(); group = group.subspan(length)) {
    const std::size_t longest = std::min<std::size_t>(group.size(), kWordBits);
    for (length = 1; length < longest && group[length] == group[length - 1] + 1;) ++length;
    const std::span<const NodeId> run = group.first(length);
    if (length >= kShortestRun) {
      runs.emplace_back(run.begin(), run.end());
      continue;
    }
    for (const NodeId node : run) {
      if (scattered.size() == earlier || scattered.back().size() == kWordBits)
        scattered.emplace_back().reserve(kWordBits);
      scattered.back().push_back(node);
    }
  }
}

void write_blocks(const Lists& groups, std::int32_t padded_slots, Partition& partition) {
  std::vector<Block> blocks;
  std::vector<Block> scattered;
  for (std::int32_t group = 0; group < groups.size(); ++group) cut_into_blocks(groups[group], blocks, scattered);
  partition.first_scattered = next_id(blocks);
  std::ranges::move(scattered, std::back_inserter(blocks));

  partition.place_of.resize(padded_slots);
  partition.scattered.resize(padded_slots / kWordBits);
  Pairs members;
  members.reserve(padded_slots);
  for (std::int32_t block = 0; block < next_id(blocks); ++block) {
    for (std::uint32_t index = 0; index < blocks[block].size(); ++index) {
      const NodeId node = blocks[block][index];
      partition.place_of[node] = {block, index};
      if (block >= partition.first_scattered) partition.scattered[word_of(node)] |= bit_of(node);
      members.emplace_back(block, node);
    }
  }
  partition.blocks = Lists(next_id(blocks), members);
}

void write_groups(const Lists& groups, std::int32_t padded_slots, Partition& partition) {
  constexpr std::int32_t kMostGroups = 16;
  if (groups.size() > kMostGroups) return;
  partition.group_of.resize(padded_slots);
  for (std::int32_t group = 0; group < groups.size(); ++group) {
    std::vector<Word>& mask = partition.group_masks.emplace_back(padded_slots / kWordBits);
    for (const NodeId slot : groups[group]) {
      mask[word_of(slot)] |= bit_of(slot);
      partition.group_of[slot] = static_cast<std::uint8_t>(group);
    }
  }
}

Partition build_partition(const NodeTable& nodes, const std::vector<const Topology*>& topologies) {
  const Lists groups = group_nodes(nodes, topologies);
  Partition partition;
  write_groups(groups, nodes.padded_slots(), partition);
  write_blocks(groups, nodes.padded_slots(), partition);
  for (std::int32_t block = 0; block < partition.blocks.size(); ++block) {
    const NodeId first = partition.blocks[block].front();
    for (const Topology* topology : topologies) {
      partition.block_domains.push_back(topology->is_labelled(first) ? topology->domain_of[first]
                                                                     : Partition::kNoLabel);
    }
  }
  for (const Topology* topology : topologies) {
    const bool is_narrow = topology->grain == Topology::Grain::kNarrow;
    Pairs blocks;
    for (std::int32_t block = 0; is_narrow && block < partition.blocks.size(); ++block) {
      blocks.emplace_back(topology->domain_of[partition.blocks[block].front()], block);
    }
    partition.blocks_in_domain.emplace_back(is_narrow ? topology->domain_count() : 0, blocks);
  }
  return partition;
}

}  // namespace

Lists::Lists(std::int32_t list_count, const Pairs& pairs) : starts_(list_count + 1), items_(pairs.size()) {
  for (const auto& [list, item] : pairs) ++starts_[list];
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) items_[--starts_[pair->first]] = pair->second;
}

const Topology& Topologies::topology(Symbol key, bool by_node) {
  const auto [entry, is_new] = topologies_.try_emplace({key, by_node});
  if (is_new) entry->second = build_topology(nodes_, key, by_node);
  return entry->second;
}

const Partition& Topologies::partition(const std::vector<const Topology*>& topologies) {
  const auto [entry, is_new] = partitions_.try_emplace(topologies);
  if (is_new) entry->second = build_partition(nodes_, topologies);
  return entry->second;
}

void Topologies::clear() {
  partitions_.clear();
  topologies_.clear();
}

}  // namespace berth
