#include "host/solver/ranking.h"

#include <bit>
#include <numeric>

#include "host/solver/node_masks.h"

namespace berth {
namespace {

using Grain = Topology::Grain;

/// Of a band's heap. An entry's children fill a cache line.
constexpr std::int32_t kFanOut = 4;

template <class Container>
void mark_all_unused(const Container& container, std::vector<std::int32_t>& unused) {
  unused.resize(container.size());
  std::iota(unused.rbegin(), unused.rend(), 0);
}

}  // namespace

/// Bands and strata keep their storage, which the next plan is likely to need again.
void Ranking::reset(const Plan& plan) {
  partition_ = plan.partition;
  ceiling_ = kInfeasible;
  first_in_block_.assign(partition_->blocks.size(), kNone);
  units_.clear();
  unused_units_.clear();
  mark_all_unused(bands_, unused_bands_);
  mark_all_unused(strata_, unused_strata_);
  occupied_.clear();
  stratum_ids_.clear();
  signature_.resize(plan.channels.size());

  domain_words_.clear();
  domain_word_count_ = 0;
  for (const Channel& channel : plan.channels) {
    const std::int32_t begin = domain_word_count_;
    if (channel.role == Channel::Role::kSoftSpread && channel.topology->grain != Grain::kNode) {
      domain_word_count_ += (channel.topology->domain_count() + kWordBits - 1) / kWordBits;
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

Key Ranking::best_of(const Unit& unit) const {
  const std::span<const NodeId> nodes = partition_->blocks[unit.block];
  if (unit.block < partition_->first_scattered) return host_.summarise(keys_ + nodes.front(), unit.members).best;
  Key best = kInfeasible;
  for (Word left = unit.members; left != 0; left &= left - 1)
    best = std::max(best, keys_[nodes[std::countr_zero(left)]]);
  return best;
}

void Ranking::build(std::span<const NodeId> counted, const Word* eligible, Key* keys) {
  keys_ = keys;
  reset(counts_.plan());
  // Without these, each block is one unit.
  std::vector<std::pair<NodeId, Key>> exceptions;
  for (const NodeId node : counted) {
    if (keys_[node] != kInfeasible) exceptions.emplace_back(node, std::exchange(keys_[node], kInfeasible));
  }
  const std::vector<KeySummary> summaries = summarise_blocks(eligible);
  for (std::int32_t block = 0; block < next_id(summaries); ++block) {
    const auto [best, members] = summaries[block];
    if (members != 0) add_unit({members, block, band_for(block, kNoNode)}, best);
  }
  for (const auto& [node, key] : exceptions) set_key(node, key);
}

void Ranking::regroup(std::span<const TopologyCounts::Change> changes) {
  const std::vector<Channel>& channels = counts_.plan().channels;
  // Nodes with a changed count of their own leave first: any node left in a unit then speaks for it.
  displaced_.clear();
  for (const auto& [channel, domain] : changes) {
    const Topology& topology = *channels[channel].topology;
    if (topology.grain != Grain::kNode) continue;
    for (const NodeId node : topology.by_node ? std::span(&domain, 1) : topology.labelled_nodes[domain]) {
      if (erase(node)) displaced_.push_back(node);
    }
  }
  for (const auto [channel, domain] : changes) {
    if (channels[channel].topology->grain != Grain::kNarrow) continue;
    for (const std::int32_t block : partition_->blocks_in_domain[channel][domain]) {
      for (std::int32_t unit = first_in_block_[block]; unit != kNone; unit = units_[unit].next_in_block) {
        const std::int32_t old_band = units_[unit].band;
        const std::int32_t band = band_for(block, units_[unit].has_own_counts ? first_node(units_[unit]) : kNoNode);
        if (band == old_band) continue;
        attach(unit, band, detach(unit));
        retire(old_band);
      }
    }
  }
  for (const NodeId node : displaced_) insert(node);
}

void Ranking::follow_key(NodeId node, Key old) {
  const Key key = keys_[node];
  if (old == kInfeasible) return insert(node);
  if (key == kInfeasible) {
    erase(node);
    return;
  }
  const std::int32_t id = *link_to_unit_of(node);
  std::vector<HeapEntry>& heap = bands_[units_[id].band].heap;
  if (key > heap[units_[id].place_in_heap].bound) sift(heap, units_[id].place_in_heap, {key, id});
  ceiling_ = std::max(ceiling_, key);
}

void Ranking::insert(NodeId node) {
  const Partition::Place place = partition_->place_of[node];
  const Word bit = Word{1} << place.index;
  const std::int32_t band = band_for(place.block, node);
  std::int32_t unit = first_in_block_[place.block];
  while (unit != kNone && units_[unit].band != band) unit = units_[unit].next_in_block;
  if (unit == kNone)
    return add_unit({.members = bit, .block = place.block, .band = band, .has_own_counts = true}, keys_[node]);
  units_[unit].members |= bit;
  ++strata_[bands_[band].stratum].nodes;
  follow_key(node, keys_[node]);
}

/// False if the node was in no unit.
bool Ranking::erase(NodeId node) {
  std::int32_t* link = link_to_unit_of(node);
  const std::int32_t id = *link;
  if (id == kNone) return false;
  Unit& unit = units_[id];
  if (!std::has_single_bit(unit.members)) {
    unit.members &= ~(Word{1} << partition_->place_of[node].index);
    --strata_[bands_[unit.band].stratum].nodes;
    return true;
  }
  detach(id);
  retire(unit.band);
  *link = unit.next_in_block;
  unused_units_.push_back(id);
  return true;
}

void Ranking::add_unit(const Unit& unit, Key bound) {
  const std::int32_t id = take_unused(units_, unused_units_);
  units_[id] = unit;
  units_[id].next_in_block = std::exchange(first_in_block_[unit.block], id);
  attach(id, unit.band, bound);
  ceiling_ = std::max(ceiling_, bound);
}

std::int32_t* Ranking::link_to_unit_of(NodeId node) {
  const Partition::Place place = partition_->place_of[node];
  std::int32_t* link = &first_in_block_[place.block];
  while (*link != kNone && (units_[*link].members >> place.index & 1U) == 0) link = &units_[*link].next_in_block;
  return link;
}

NodeId Ranking::first_node(const Unit& unit) const {
  return partition_->blocks[unit.block][std::countr_zero(unit.members)];
}

/// Finds or makes the band that a node's readings call for. kNoNode stands for one with no count of its own.
std::int32_t Ranking::band_for(std::int32_t block, NodeId node) {
  const std::vector<Channel>& channels = counts_.plan().channels;
  Reading* const signature = signature_.data();
  std::int64_t preference = 0;
  for (std::int32_t index = 0; index < next_id(channels); ++index) {
    const Channel& channel = channels[index];
    const DomainId domain = partition_->domain_of(block, index);
    const Grain grain = channel.topology->grain;
    if (domain == Partition::kNoLabel || grain == Grain::kBroad) {
      signature[index] = domain == Partition::kNoLabel ? kUnlabelled : domain;
      continue;
    }
    signature[index] = 0;
    if (grain == Grain::kNode && node == kNoNode) continue;
    const Reading reading = counts_.count(index, grain == Grain::kNode ? channel.topology->domain(node) : domain);
    if (channel.role == Channel::Role::kPreference) {
      preference += reading;
    } else {
      const bool spreads = channel.role == Channel::Role::kHardSpread || channel.role == Channel::Role::kSoftSpread;
      signature[index] = spreads ? reading : std::min<Reading>(reading, 1);
    }
  }
  const auto known = stratum_ids_.find(signature_);
  const std::int32_t stratum = known != stratum_ids_.end() ? known->second : add_stratum(signature_);
  std::vector<BandEntry>& entries = strata_[stratum].bands;
  const auto place = std::ranges::lower_bound(entries, preference, std::greater{}, &BandEntry::preference);
  if (place != entries.end() && place->preference == preference) return place->band;
  const std::int32_t band = take_unused(bands_, unused_bands_);
  bands_[band].stratum = stratum;
  bands_[band].heap.clear();
  entries.insert(place, {preference, band});
  return band;
}

std::int32_t Ranking::add_stratum(const Signature& signature) {
  const std::int32_t id = stratum_ids_[signature] = take_unused(strata_, unused_strata_);
  Stratum& stratum = strata_[id];
  // One that was retired, and not merely left by reset(), has its domain counts at zero already.
  if (stratum.nodes != 0 || next_id(stratum.domains) != domain_word_count_) {
    stratum.domains.assign(domain_word_count_, 0);
    stratum.units_in_domain.assign(stratum.domains.size() * kWordBits, 0);
  }
  stratum.signature = signature;
  stratum.nodes = 0;
  stratum.bands.clear();
  occupied_.push_back(id);
  return id;
}

void Ranking::attach(std::int32_t unit, std::int32_t band, Key bound) {
  units_[unit].band = band;
  std::vector<HeapEntry>& heap = bands_[band].heap;
  heap.emplace_back();
  sift(heap, next_id(heap) - 1, {bound, unit});
  count_domains(units_[unit], strata_[bands_[band].stratum], 1);
}

/// Takes the unit from its band, and gives its bound.
Key Ranking::detach(std::int32_t unit) {
  Band& band = bands_[units_[unit].band];
  const std::int32_t place = units_[unit].place_in_heap;
  const Key bound = band.heap[place].bound;
  const HeapEntry last = band.heap.back();
  band.heap.pop_back();
  if (place < next_id(band.heap)) sift(band.heap, place, last);
  count_domains(units_[unit], strata_[band.stratum], -1);
  return bound;
}

void Ranking::count_domains(const Unit& unit, Stratum& stratum, int change) {
  stratum.nodes += change * std::popcount(unit.members);
  for (std::int32_t channel = 0; channel < next_id(domain_words_); ++channel) {
    if (domain_words_[channel].empty()) continue;
    // Unlabelled nodes share the domain of the empty value, which is the first.
    const DomainId domain = std::max(partition_->domain_of(unit.block, channel), 0);
    const std::int32_t bit = domain_words_[channel].begin * kWordBits + domain;
    Word& word = stratum.domains[word_of(bit)];
    word = (stratum.units_in_domain[bit] += change) > 0 ? word | bit_of(bit) : word & ~bit_of(bit);
  }
}

/// Drops the band if it is empty, and its stratum likewise.
void Ranking::retire(std::int32_t band) {
  if (!bands_[band].heap.empty()) return;
  const std::int32_t id = bands_[band].stratum;
  Stratum& stratum = strata_[id];
  stratum.bands.erase(std::ranges::find(stratum.bands, band, &BandEntry::band));
  unused_bands_.push_back(band);
  if (!stratum.bands.empty()) return;
  stratum_ids_.erase(stratum.signature);
  occupied_.erase(std::ranges::find(occupied_, id));
  unused_strata_.push_back(id);
}

/// Puts the entry at `place`, then moves it up or down to where it belongs.
void Ranking::sift(std::vector<HeapEntry>& heap, std::int32_t place, HeapEntry entry) {
  const auto fill_from = [&](std::int32_t other) {
    heap[place] = heap[other];
    units_[heap[place].unit].place_in_heap = place;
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
  units_[entry.unit].place_in_heap = place;
}

Key Ranking::best_in(std::int32_t band, Key floor) {
  std::vector<HeapEntry>& heap = bands_[band].heap;
  while (heap.front().bound > floor) {
    const auto [bound, id] = heap.front();
    const Unit& unit = units_[id];
    const NodeId node = nodes_.node_of(bound);
    nodes_.prefetch(node);  // If it is still the best, it is about to be charged.
    if (keys_[node] == bound && (unit.members >> partition_->place_of[node].index & 1U) != 0) break;
    sift(heap, 0, {best_of(unit), id});
  }
  return heap.front().bound;
}

}  // namespace berth
