#include "host/replay/chunks.h"

#include <bit>

#include "host/replay/coverage.h"

namespace berth::replay {

Chunks::Chunks(const NodeTable& nodes, std::vector<Division> divisions) : nodes_(nodes.padded_slots(), kNoNode) {
  // With the broadest first, a zone stays in one piece although its racks are kept apart.
  std::ranges::stable_sort(divisions, {}, &Division::domain_count);
  const auto goes_before = [&](NodeId a, NodeId b) {
    const auto differs = [&](const Division& each) { return each.domain_of(a) != each.domain_of(b); };
    const auto first = std::ranges::find_if(divisions, differs);
    return first != divisions.end() && first->domain_of(a) < first->domain_of(b);
  };
  std::vector<NodeId> order;
  for (NodeId slot = 0; slot < nodes.slot_count(); ++slot) {
    if (nodes.is_present(slot)) order.push_back(slot);
  }
  std::ranges::stable_sort(order, goes_before);

  const auto pad_to = [this](std::size_t multiple) {
    slots_.resize((slots_.size() + multiple - 1) / multiple * multiple, kNoNode);
  };
  for (const NodeId slot : order) {
    if (!slots_.empty() && goes_before(slots_.back(), slot)) pad_to(kChunkNodes);
    nodes_[slot] = padded_nodes();
    slots_.push_back(slot);
  }
  pad_to(kWordBits);
  constexpr std::size_t kAlwaysAffordable = 256 * std::size_t{kChunkNodes};
  if (slots_.size() > 4 * order.size() + kAlwaysAffordable) throw NotCovered("pods spread over very small domains");
}

DomainId Chunks::domain_of(ChunkId chunk, const Division& division) const {
  const NodeId slot = slots_[std::size_t{kChunkNodes} * chunk];
  return slot != kNoNode ? division.domain_of(slot) : kUnlabelledChunk;
}

std::vector<Range> Chunks::groups(std::span<const Division> divisions) const {
  std::vector<Range> groups;
  for (ChunkId chunk = 0; chunk < size(); ++chunk) {
    const auto differs = [&](const Division& each) { return domain_of(chunk, each) != domain_of(chunk - 1, each); };
    if (chunk == 0 || std::ranges::any_of(divisions, differs)) groups.push_back({chunk, chunk});
    ++groups.back().end;
  }
  return groups;
}

std::vector<Word> Chunks::renumber(std::span<const Word> slots) const {
  std::vector<Word> mask(slots_.size() / kWordBits);
  for (std::size_t word = 0; word < slots.size(); ++word) {
    for (Word bits = slots[word]; bits != 0; bits &= bits - 1) {
      const NodeId node = nodes_[word * kWordBits + std::countr_zero(bits)];
      if (node != kNoNode) mask[word_of(node)] |= bit_of(node);
    }
  }
  return mask;
}

}  // namespace berth::replay
