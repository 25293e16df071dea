#include "host/solver/topology/ranking.h"

#include <bit>
#include <numeric>

#include "host/solver/node_masks.h"

namespace berth {
namespace {

using Grain = Topology::Grain;

/// Of a affinity group's heap. An entry's children fill a cache line.
constexpr std::int32_t kFanOut = 4;

template <class Container>
void mark_all_unused(const Container& container, std::vector<std::int32_t>& unused) {
  unused.resize(container.size());
  std::iota(unused.rbegin(), unused.rend(), 0);
}

}  // namespace

/// Affinity groups and spread groups keep their storage, which the next rule set is likely to need again.
void Ranking::reset(const TopologyRules& rules) {
  partition_ = rules.partition;
  ceiling_ = kInfeasible;
  first_in_block_.assign(partition_->blocks.size(), kNone);
  slices_.clear();
  unused_slices_.clear();
  mark_all_unused(affinity_groups_, unused_affinity_groups_);
  mark_all_unused(spread_groups_, unused_spread_groups_);
  occupied_.clear();
  spread_group_ids_.clear();
  signature_.resize(rules.terms.size());

  domain_words_.clear();
  domain_word_count_ = 0;
  for (const TopologyTerm& term : rules.terms) {
    const std::int32_t begin = domain_word_count_;
    if (term.role == TopologyTerm::Role::kSoftSpread && term.topology->grain != Grain::kNode) {
      domain_word_count_ += (term.topology->domain_count() + kWordBits - 1) / kWordBits;
    }
    domain_words_.push_back({begin, domain_word_count_});
  }
}

std::vector<KeySummary> Ranking::summarise_blocks(const Word* eligible) const {
  std::vector<KeySummary> summaries(partition_->blocks.size());
  for (std::int32_t block = 0; block < partition_->first_scattered; ++block) {
    const std::span<const NodeId> run = partition_->blocks[block];
    summaries[block] = host_.summarise(keys_ + run.front(), ~Word{0} >> (kWordBits - run.size()));
  }
  // In the nodes' order, since the keys are far larger than the summaries.
  for (std::int32_t word = 0; word < next_id(partition_->scattered); ++word) {
    for_each_node_in(word, partition_->scattered[word] & eligible[word], [&](NodeId node) {
      const Partition::Place place = partition_->place_of[node];
      const Key key = keys_[node];
      KeySummary& summary = summaries[place.block];
      summary = {std::max(summary.best, key), summary.feasible | Word{key != kInfeasible} << place.index};
    });
  }
  return summaries;
}

Key Ranking::best_of(const BlockSlice& slice) const {
  const std::span<const NodeId> nodes = partition_->blocks[slice.block];
  if (slice.block < partition_->first_scattered) return host_.summarise(keys_ + nodes.front(), slice.members).best;
  Key best = kInfeasible;
  for (Word left = slice.members; left != 0; left &= left - 1)
    best = std::max(best, keys_[nodes[std::countr_zero(left)]]);
  return best;
}

void Ranking::build(std::span<const NodeId> counted, const Word* eligible, Key* keys) {
  keys_ = keys;
  reset(counts_.rules());
  // Without these, each block is one slice.
  std::vector<std::pair<NodeId, Key>> exceptions;
  for (const NodeId node : counted) {
    if (keys_[node] != kInfeasible) exceptions.emplace_back(node, std::exchange(keys_[node], kInfeasible));
  }
  const std::vector<KeySummary> summaries = summarise_blocks(eligible);
  for (std::int32_t block = 0; block < next_id(summaries); ++block) {
    const auto [best, members] = summaries[block];
    if (members != 0) add_slice({members, block, affinity_group_for(block, kNoNode)}, best);
  }
  for (const auto& [node, key] : exceptions) set_key(node, key);
}

void Ranking::regroup(std::span<const TopologyCounts::Change> changes) {
  const std::vector<TopologyTerm>& terms = counts_.rules().terms;
  // Nodes with a changed count of their own leave first: any node left in a slice then speaks for it.
  displaced_.clear();
  for (const auto& [term, domain] : changes) {
    const Topology& topology = *terms[term].topology;
    if (topology.grain != Grain::kNode) continue;
    for (const NodeId node : topology.by_node ? std::span(&domain, 1) : topology.labelled_nodes[domain]) {
      if (erase(node)) displaced_.push_back(node);
    }
  }
  for (const auto [term, domain] : changes) {
    if (terms[term].topology->grain != Grain::kNarrow) continue;
    for (const std::int32_t block : partition_->blocks_in_domain[term][domain]) {
      for (std::int32_t slice = first_in_block_[block]; slice != kNone; slice = slices_[slice].next_in_block) {
        const std::int32_t old_group = slices_[slice].affinity_group;
        const std::int32_t affinity_group =
            affinity_group_for(block, slices_[slice].has_own_counts ? first_node(slices_[slice]) : kNoNode);
        if (affinity_group == old_group) continue;
        attach(slice, affinity_group, detach(slice));
        retire(old_group);
      }
    }
  }
  for (const NodeId node : displaced_) insert(node);
}

Ranking::Survey Ranking::survey() const {
  Survey found{std::vector<Word>(nodes_.padded_slots() / kWordBits)};
  const Key* keys = keys_;
  for (Word& word : found.feasible) {
    const KeySummary summary = host_.summarise(std::exchange(keys, keys + kWordBits), ~Word{0});
    word = summary.feasible;
    found.best = std::max(found.best, summary.best);
  }
  return found;
}

bool Ranking::follow_all_keys(std::span<const Word> feasible, std::int64_t most_moves) {
  auto [moved, best] = survey();
  std::ranges::transform(moved, feasible, moved.begin(), std::bit_xor{});
  for (const Word word : moved) most_moves -= std::popcount(word);
  if (most_moves < 0) return false;
  for_each_node(moved, [this](NodeId node) { keys_[node] == kInfeasible ? void(erase(node)) : insert(node); });
  // Few groups are ever searched, and best_in() brings their bounds down.
  ceiling_ = best;
  for (AffinityGroup& group : affinity_groups_) {
    for (HeapEntry& entry : group.heap) entry.bound = best;
  }
  return true;
}

void Ranking::follow_key(NodeId node, Key old) {
  const Key key = keys_[node];
  if (old == kInfeasible) return insert(node);
  if (key == kInfeasible) {
    erase(node);
    return;
  }
  const std::int32_t id = *link_to_slice_of(node);
  std::vector<HeapEntry>& heap = affinity_groups_[slices_[id].affinity_group].heap;
  if (key > heap[slices_[id].place_in_heap].bound) sift(heap, slices_[id].place_in_heap, {key, id});
  ceiling_ = std::max(ceiling_, key);
}

void Ranking::insert(NodeId node) {
  const Partition::Place place = partition_->place_of[node];
  const Word bit = Word{1} << place.index;
  const std::int32_t affinity_group = affinity_group_for(place.block, node);
  std::int32_t slice = first_in_block_[place.block];
  while (slice != kNone && slices_[slice].affinity_group != affinity_group) slice = slices_[slice].next_in_block;
  if (slice == kNone)
    return add_slice({.members = bit, .block = place.block, .affinity_group = affinity_group, .has_own_counts = true},
                     keys_[node]);
  slices_[slice].members |= bit;
  ++spread_groups_[affinity_groups_[affinity_group].spread_group].nodes;
  follow_key(node, keys_[node]);
}

/// False if the node was in no slice.
bool Ranking::erase(NodeId node) {
  std::int32_t* link = link_to_slice_of(node);
  const std::int32_t id = *link;
  if (id == kNone) return false;
  BlockSlice& slice = slices_[id];
  if (!std::has_single_bit(slice.members)) {
    slice.members &= ~(Word{1} << partition_->place_of[node].index);
    --spread_groups_[affinity_groups_[slice.affinity_group].spread_group].nodes;
    return true;
  }
  detach(id);
  retire(slice.affinity_group);
  *link = slice.next_in_block;
  unused_slices_.push_back(id);
  return true;
}

void Ranking::add_slice(const BlockSlice& slice, Key bound) {
  const std::int32_t id = take_unused(slices_, unused_slices_);
  slices_[id] = slice;
  slices_[id].next_in_block = std::exchange(first_in_block_[slice.block], id);
  attach(id, slice.affinity_group, bound);
  ceiling_ = std::max(ceiling_, bound);
}

std::int32_t* Ranking::link_to_slice_of(NodeId node) {
  const Partition::Place place = partition_->place_of[node];
  std::int32_t* link = &first_in_block_[place.block];
  while (*link != kNone && (slices_[*link].members >> place.index & 1U) == 0) link = &slices_[*link].next_in_block;
  return link;
}

NodeId Ranking::first_node(const BlockSlice& slice) const {
  return partition_->blocks[slice.block][std::countr_zero(slice.members)];
}

/// Finds or makes the affinity group that a node's readings call for. kNoNode stands for one with no count of its own.
std::int32_t Ranking::affinity_group_for(std::int32_t block, NodeId node) {
  const std::vector<TopologyTerm>& terms = counts_.rules().terms;
  Reading* const signature = signature_.data();
  std::int64_t preference = 0;
  for (std::int32_t index = 0; index < next_id(terms); ++index) {
    const TopologyTerm& term = terms[index];
    const DomainId domain = partition_->domain_of(block, index);
    const Grain grain = term.topology->grain;
    if (domain == Partition::kNoLabel || grain == Grain::kBroad) {
      signature[index] = domain == Partition::kNoLabel ? kUnlabelled : domain;
      continue;
    }
    signature[index] = 0;
    if (grain == Grain::kNode && node == kNoNode) continue;
    const Reading reading = counts_.count(index, grain == Grain::kNode ? term.topology->domain(node) : domain);
    if (term.role == TopologyTerm::Role::kPreference) {
      preference += reading;
    } else {
      const bool spreads = term.role == TopologyTerm::Role::kHardSpread || term.role == TopologyTerm::Role::kSoftSpread;
      signature[index] = spreads ? reading : std::min<Reading>(reading, 1);
    }
  }
  const auto known = spread_group_ids_.find(signature_);
  const std::int32_t spread_group = known != spread_group_ids_.end() ? known->second : add_spread_group(signature_);
  std::vector<AffinityGroupEntry>& entries = spread_groups_[spread_group].affinity_groups;
  const auto place = std::ranges::lower_bound(entries, preference, std::greater{}, &AffinityGroupEntry::preference);
  if (place != entries.end() && place->preference == preference) return place->affinity_group;
  const std::int32_t affinity_group = take_unused(affinity_groups_, unused_affinity_groups_);
  affinity_groups_[affinity_group].spread_group = spread_group;
  affinity_groups_[affinity_group].heap.clear();
  entries.insert(place, {preference, affinity_group});
  return affinity_group;
}

std::int32_t Ranking::add_spread_group(const Signature& signature) {
  const std::int32_t id = spread_group_ids_[signature] = take_unused(spread_groups_, unused_spread_groups_);
  SpreadGroup& spread_group = spread_groups_[id];
  // One that was retired, and not merely left by reset(), has its domain counts at zero already.
  if (spread_group.nodes != 0 || next_id(spread_group.domains) != domain_word_count_) {
    spread_group.domains.assign(domain_word_count_, 0);
    spread_group.slices_in_domain.assign(spread_group.domains.size() * kWordBits, 0);
  }
  spread_group.signature = signature;
  spread_group.nodes = 0;
  spread_group.affinity_groups.clear();
  occupied_.push_back(id);
  return id;
}

void Ranking::attach(std::int32_t slice, std::int32_t affinity_group, Key bound) {
  slices_[slice].affinity_group = affinity_group;
  std::vector<HeapEntry>& heap = affinity_groups_[affinity_group].heap;
  heap.emplace_back();
  sift(heap, next_id(heap) - 1, {bound, slice});
  count_domains(slices_[slice], spread_groups_[affinity_groups_[affinity_group].spread_group], 1);
}

/// Takes the slice from its affinity group, and gives its bound.
Key Ranking::detach(std::int32_t slice) {
  AffinityGroup& affinity_group = affinity_groups_[slices_[slice].affinity_group];
  const std::int32_t place = slices_[slice].place_in_heap;
  const Key bound = affinity_group.heap[place].bound;
  const HeapEntry last = affinity_group.heap.back();
  affinity_group.heap.pop_back();
  if (place < next_id(affinity_group.heap)) sift(affinity_group.heap, place, last);
  count_domains(slices_[slice], spread_groups_[affinity_group.spread_group], -1);
  return bound;
}

void Ranking::count_domains(const BlockSlice& slice, SpreadGroup& spread_group, int change) {
  spread_group.nodes += change * std::popcount(slice.members);
  for (std::int32_t term = 0; term < next_id(domain_words_); ++term) {
    if (domain_words_[term].empty()) continue;
    // Unlabelled nodes share the domain of the empty value, which is the first.
    const DomainId domain = std::max(partition_->domain_of(slice.block, term), 0);
    const std::int32_t bit = domain_words_[term].begin * kWordBits + domain;
    Word& word = spread_group.domains[word_of(bit)];
    word = (spread_group.slices_in_domain[bit] += change) > 0 ? word | bit_of(bit) : word & ~bit_of(bit);
  }
}

/// Drops the affinity group if it is empty, and its spread group likewise.
void Ranking::retire(std::int32_t affinity_group) {
  if (!affinity_groups_[affinity_group].heap.empty()) return;
  const std::int32_t id = affinity_groups_[affinity_group].spread_group;
  SpreadGroup& spread_group = spread_groups_[id];
  spread_group.affinity_groups.erase(
      std::ranges::find(spread_group.affinity_groups, affinity_group, &AffinityGroupEntry::affinity_group));
  unused_affinity_groups_.push_back(affinity_group);
  if (!spread_group.affinity_groups.empty()) return;
  spread_group_ids_.erase(spread_group.signature);
  occupied_.erase(std::ranges::find(occupied_, id));
  unused_spread_groups_.push_back(id);
}

/// Puts the entry at `place`, then moves it up or down to where it belongs.
void Ranking::sift(std::vector<HeapEntry>& heap, std::int32_t place, HeapEntry entry) {
  const auto fill_from = [&](std::int32_t other) {
    heap[place] = heap[other];
    slices_[heap[place].slice].place_in_heap = place;
    place = other;
  };
  while (place > 0 && heap[(place - 1) / kFanOut].bound < entry.bound) fill_from((place - 1) / kFanOut);
  for (std::int32_t first = kFanOut * place + 1; first < next_id(heap); first = kFanOut * place + 1) {
    std::int32_t child = first;
    for (std::int32_t other = first + 1; other < std::min(first + kFanOut, next_id(heap)); ++other) {
      child = heap[other].bound > heap[child].bound ? other : child;
    }
    if (heap[child].bound <= entry.bound) break;
    fill_from(child);
  }
  heap[place] = entry;
  slices_[entry.slice].place_in_heap = place;
}

Key Ranking::best_in(std::int32_t affinity_group, Key floor) {
  std::vector<HeapEntry>& heap = affinity_groups_[affinity_group].heap;
  while (heap.front().bound > floor) {
    const auto [bound, id] = heap.front();
    const BlockSlice& slice = slices_[id];
    const NodeId node = nodes_.node_of(bound);
    nodes_.prefetch(node);  // If it is still the best, it is about to be charged.
    const Partition::Place place = partition_->place_of[node];
    if (keys_[node] == bound && place.block == slice.block && (slice.members >> place.index & 1U) != 0) break;
    sift(heap, 0, {best_of(slice), id});
  }
  return heap.front().bound;
}

}  // namespace berth
