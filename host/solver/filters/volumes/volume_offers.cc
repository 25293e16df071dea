#include "host/solver/filters/volumes/volume_offers.h"

#include "host/base/find_in.h"

namespace berth {
namespace {

/// Finds the nodes that satisfy a rule. There may be a rule for each node, so it tries only those
/// that have a value which the rule names.
class NodeFinder {
 public:
  explicit NodeFinder(const NodeTable& nodes) : nodes_(nodes) {
    for (NodeId slot = 0; slot < nodes.slot_count(); ++slot) {
      if (nodes.last_node(slot)) all_.push_back(slot);
    }
  }

  const std::vector<NodeId>& all() const { return all_; }

  /// In no order. It may repeat a node.
  std::vector<NodeId> satisfying(const NodeRule& rule) {
    std::vector<NodeId> found;
    for (const NodeSelectorTerm& term : rule) {
      const auto add = [&](const std::vector<NodeId>& candidates) {
        std::ranges::copy_if(candidates, std::back_inserter(found), [&](NodeId slot) {
          return term.matches(nodes_.name(slot), nodes_.last_node(slot)->labels);
        });
      };
      const auto names_values = std::ranges::find(term.on_labels, Operator::kIn, &Requirement::op);
      if (names_values == term.on_labels.end()) {
        add(all_);
        continue;
      }
      for (const Symbol value : names_values->values) {
        const std::vector<NodeId>& candidates = by_value(names_values->key)[value];
        if (term.on_labels.size() == 1 && term.on_name.empty() && term.can_match()) {
          found.insert(found.end(), candidates.begin(), candidates.end());
        } else {
          add(candidates);
        }
      }
    }

    return found;
  }

 private:
  using ByValue = absl::flat_hash_map<Symbol, std::vector<NodeId>>;

  ByValue& by_value(Symbol key) {
    const auto [entry, is_new] = labelled_.try_emplace(key);
    if (!is_new) return entry->second;
    for (const NodeId slot : all_) {
      if (const Symbol* value = nodes_.last_node(slot)->labels.find(key)) entry->second[*value].push_back(slot);
    }
    return entry->second;
  }

  const NodeTable& nodes_;
  std::vector<NodeId> all_;
  absl::flat_hash_map<Symbol, ByValue> labelled_;
};

}  // namespace

class VolumeOffers::OfferView final : public StorageOffer {
 public:
  OfferView(const VolumeOffers& owner, const Reach& reach) : owner_(owner), reach_(reach) {}

  const PersistentVolume* smallest(const VolumeClaim& claim,
                                   std::span<const VolumeClaimBinding> already_chosen) const override {
    const PersistentVolume just_too_small{.spec = {.size = claim.spec.size}};
    const PersistentVolume* best = nullptr;
    if (const Volumes* few = owner_.few_selected_by(claim)) {
      for (const PersistentVolume* each : *few) {
        if ((best == nullptr || SmallerVolume{}(each, best)) && suits(*each, claim, already_chosen) &&
            std::ranges::binary_search(reach_.pools, owner_.pool_of_.at(each)) &&
            owner_.usage_.bindings().is_free(*each))
          best = each;
      }
      return best;
    }
    for (const std::int32_t pool : reach_.pools) {
      const auto& free = owner_.pools_[pool].free;
      const auto found = std::find_if(free.lower_bound(&just_too_small), free.end(), [&](const PersistentVolume* each) {
        return suits(*each, claim, already_chosen);
      });
      if (found != free.end() && (best == nullptr || SmallerVolume{}(*found, best))) best = *found;
    }
    return best;
  }
  bool allows(const StorageClass& storage_class) const override { return provisioner(storage_class).allows; }
  std::optional<Quantity> largest_new_volume(const StorageClass& storage_class) const override {
    return provisioner(storage_class).largest_volume;
  }

 private:
  const Provisioner& provisioner(const StorageClass& storage_class) const {
    return reach_.provisioners[std::ranges::find(owner_.classes_, storage_class.name) - owner_.classes_.begin()];
  }

  const VolumeOffers& owner_;
  const Reach& reach_;
};

VolumeOffers::VolumeOffers(const NodeTable& nodes, const VolumeUsage& usage, Classes classes)
    : nodes_(nodes), usage_(usage), classes_(std::move(classes)) {
  const std::vector<Reach> reaches = find_reaches();
  absl::flat_hash_map<Reach, std::int32_t> offer_ids;
  offer_of_.resize(reaches.size());
  std::int32_t offer = 0;
  for (NodeId slot = 0; slot < next_id(reaches); ++slot) {
    if (!nodes.last_node(slot)) continue;
    // Like nodes lie together.
    if (offers_.empty() || offers_[offer].reach != reaches[slot])
      offer = offer_ids.try_emplace(reaches[slot], next_id(offers_)).first->second;
    if (offer == next_id(offers_)) {
      for (const std::int32_t pool : reaches[slot].pools) pools_[pool].offers.push_back(offer);
      offers_.push_back({reaches[slot]});
    }
    offers_[offer_of_[slot] = offer].nodes.push_back(slot);
  }
  list_sizes();
}

void VolumeOffers::list_sizes() {
  sizes_ = {std::nullopt, Quantity::from_units(INT64_MAX)};
  for (const auto& [volume, pool] : pool_of_) sizes_.push_back(volume->spec.size);
  for (const StorageCapacity& each : usage_.storage().capacities) sizes_.emplace_back(each.largest_volume);
  std::ranges::sort(sizes_);
  sizes_.erase(std::unique(sizes_.begin(), sizes_.end()), sizes_.end());
}

/// Null unless the claim's selector demands a label that few volumes have.
const VolumeOffers::Volumes* VolumeOffers::few_selected_by(const VolumeClaim& claim) const {
  constexpr std::size_t kFew = 32;
  static const Volumes kNone;
  if (!claim.selector) return nullptr;
  for (const auto& [key, op, values] : claim.selector->requirements) {
    if (op != Operator::kIn || values.size() != 1) continue;
    const Volumes* some = find_in(with_label_, {key, values.front()});
    if (some == nullptr || some->size() <= kFew) return some != nullptr ? some : &kNone;
  }
  return nullptr;
}

/// Also fills the pools.
std::vector<VolumeOffers::Reach> VolumeOffers::find_reaches() {
  const Storage& storage = usage_.storage();
  NodeFinder finder(nodes_);
  std::vector<Reach> reaches(nodes_.slot_count());

  absl::flat_hash_map<std::optional<NodeRule>, std::int32_t> pool_ids;
  for (const auto& [name, volume] : storage.volumes) {
    if (!volume.available || volume.claim || std::ranges::count(classes_, volume.spec.storage_class) == 0) continue;
    const auto [entry, is_new] = pool_ids.try_emplace(volume.affinity, next_id(pools_));
    if (is_new) {
      pools_.emplace_back();
      for (const NodeId slot : volume.affinity ? finder.satisfying(*volume.affinity) : finder.all()) {
        auto& pools = reaches[slot].pools;
        if (pools.empty() || pools.back() != entry->second) pools.push_back(entry->second);
      }
    }
    pool_of_[&volume] = entry->second;
    for (const Labels::Entry& label : volume.labels) with_label_[label].push_back(&volume);
  }

  for (const Symbol name : classes_) {
    const NodeRule& topologies = storage.classes.at(name).topologies;
    for (Reach& reach : reaches) reach.provisioners.push_back({topologies.empty()});
    for (const NodeId slot : finder.satisfying(topologies)) reaches[slot].provisioners.back().allows = true;
    for (const StorageCapacity& capacity : storage.capacities) {
      if (capacity.storage_class != name) continue;
      const LabelSelector& where = capacity.topology;
      for (const NodeId slot : where.empty() ? finder.all() : finder.satisfying({{where.requirements}})) {
        std::optional<Quantity>& largest = reaches[slot].provisioners.back().largest_volume;
        largest = std::max(largest, std::optional(capacity.largest_volume));
      }
    }
  }
  return reaches;
}

void VolumeOffers::follow_trades() {
  const auto update = [this](const PersistentVolume* volume, Pool& pool) {
    if (usage_.bindings().is_free(*volume)) {
      pool.free.insert(volume);
    } else {
      pool.free.erase(volume);
    }
  };
  const auto trades = cursor_.advance(usage_.trades());
  if (!trades) {
    for (const auto& [volume, pool] : pool_of_) update(volume, pools_[pool]);
    return;
  }
  for (const PersistentVolume* volume : *trades) {
    if (const std::int32_t* pool = find_in(pool_of_, volume)) update(volume, pools_[*pool]);
  }
}

std::optional<Reason> VolumeOffers::bind(std::span<const VolumeClaim* const> delayed, NodeId node,
                                         std::vector<VolumeClaimBinding>& chosen) const {
  return bind_claims(delayed, *nodes_.last_node(node), OfferView(*this, offers_[offer_of_[node]].reach),
                     usage_.storage(), usage_.bindings(), chosen);
}

/// A larger claim is never easier to serve.
VolumeOffers::Verdict VolumeOffers::judge(std::span<const VolumeClaim* const> delayed, std::int32_t offer) {
  VolumeClaim resized = *delayed.back();
  PodVolumes::Few<const VolumeClaim*> claims(delayed.begin(), delayed.end());
  claims.back() = &resized;
  Verdict verdict;
  const auto is_served = [&](const std::optional<Quantity>& size) {
    resized.spec.size = size;
    const std::optional<Reason> reason = bind(claims, offers_[offer].nodes.front(), unused_choice_);
    verdict.reason = reason.value_or(verdict.reason);
    return !reason;
  };
  verdict.sizes_served = static_cast<std::int32_t>(std::ranges::partition_point(sizes_, is_served) - sizes_.begin());
  return verdict;
}

/// A node's bit is flipped out of the old reason's mask, and into the new one's.
void VolumeOffers::change(Refusals& refusals, std::int32_t offer, std::optional<Reason> from,
                          std::optional<Reason> to) const {
  if (from == to) return;
  for (const std::optional<Reason>& each : {from, to}) {
    if (!each) continue;
    std::vector<Word>& mask = each == Reason::kNoFreeStorage ? refusals.no_capacity : refusals.no_volume;
    mask.resize(nodes_.padded_slots() / kWordBits);
    for (const NodeId node : offers_[offer].nodes) mask[word_of(node)] ^= bit_of(node);
  }
}

void VolumeOffers::record(Verdicts& verdicts, std::int32_t offer, Verdict verdict) const {
  const Verdict old = std::exchange(verdicts.by_offer[offer], verdict);
  change(verdicts.refusals, offer, old.for_size(verdicts.size), verdict.for_size(verdicts.size));
}

/// Offers that reach none of the few volumes which the claims select differ only in their provisioners.
void VolumeOffers::judge_all(std::span<const VolumeClaim* const> delayed, Verdicts& verdicts) {
  std::vector<bool> reaches_some(offers_.size());
  for (const VolumeClaim* claim : delayed) {
    const Volumes* few = few_selected_by(*claim);
    if (few == nullptr) reaches_some.assign(offers_.size(), true);
    for (const PersistentVolume* each : few != nullptr ? std::span(*few) : std::span<const PersistentVolume* const>()) {
      for (const std::int32_t offer : pools_[pool_of_.at(each)].offers) reaches_some[offer] = true;
    }
  }
  std::optional<std::int32_t> like;
  for (std::int32_t offer = 0; offer < next_id(offers_); ++offer) {
    const bool is_known =
        like && !reaches_some[offer] && offers_[*like].reach.provisioners == offers_[offer].reach.provisioners;
    record(verdicts, offer, is_known ? verdicts.by_offer[*like] : judge(delayed, offer));
    if (!reaches_some[offer]) like = offer;
  }
}

const VolumeOffers::Refusals& VolumeOffers::refusals(std::span<const VolumeClaim* const> delayed) {
  constexpr std::size_t kMostQuestions = 256;
  if (verdicts_.size() > kMostQuestions) verdicts_.clear();
  Question question;
  for (const VolumeClaim* claim : delayed) question.emplace_back(claim->spec, claim->selector);
  const auto size = static_cast<std::int32_t>(
      std::ranges::lower_bound(sizes_, std::exchange(question.back().first.size, {})) - sizes_.begin());
  Verdicts& verdicts = verdicts_[std::move(question)];
  verdicts.by_offer.resize(offers_.size(), {INT32_MAX});
  const std::int32_t old_size = std::exchange(verdicts.size, size);
  for (std::int32_t offer = 0; old_size != size && offer < next_id(offers_); ++offer) {
    const Verdict verdict = verdicts.by_offer[offer];
    change(verdicts.refusals, offer, verdict.for_size(old_size), verdict.for_size(size));
  }

  const auto trades = verdicts.cursor.advance(usage_.trades());
  if (!trades || trades->size() > offers_.size()) {
    judge_all(delayed, verdicts);
    return verdicts.refusals;
  }
  for (const PersistentVolume* volume : *trades) {
    const std::int32_t* pool = find_in(pool_of_, volume);
    if (pool == nullptr) continue;
    for (const std::int32_t offer : pools_[*pool].offers) record(verdicts, offer, judge(delayed, offer));
  }
  return verdicts.refusals;
}

}  // namespace berth
