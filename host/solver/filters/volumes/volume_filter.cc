#include "host/solver/filters/volumes/volume_filter.h"

#include <tbb/parallel_for.h>

namespace berth {

class VolumeFilter::PodState final : public CycleState {
 public:
  PodState(VolumeFilter& owner, const Pod& pod, const Profile& profile)
      : owner_(owner),
        pod_(pod),
        volumes_(pod, owner.state_.storage()),
        binds_(profile.runs(Plugin::kVolumeBinding, Point::kFilter)),
        scores_capacity_(profile.rules().has(Since::kStorageCapacityIsScored)) {}

  std::string refusal(Plugin plugin) const override {
    return volume_problem(plugin, pod_, volumes_, owner_.state_.storage());
  }

  std::vector<AddedNodeRules> node_rules() const override {
    AddedNodeRules affinities{Plugin::kVolumeBinding, Reason::kVolumeAffinity};
    for (const PersistentVolume* volume : volumes_.bound) {
      if (volume->affinity) affinities.all_of.push_back(*volume->affinity);
    }
    AddedNodeRules zones{Plugin::kVolumeZone, Reason::kVolumeZone};
    for (const PersistentVolume* volume : volumes_.zoned)
      std::ranges::move(zone_rules(*volume), std::back_inserter(zones.all_of));
    std::vector<AddedNodeRules> rules;
    for (AddedNodeRules* each : {&affinities, &zones}) {
      if (!each->all_of.empty()) rules.push_back(std::move(*each));
    }
    return rules;
  }

  Objections filter(Plugin plugin, NodeId slot, std::span<const MovedPod> moved) const override {
    const Node& node = *owner_.state_.nodes().last_node(slot);
    if (plugin == Plugin::kVolumeZone) return unless(is_in_zones(node, volumes_), Reason::kVolumeZone);
    if (plugin == Plugin::kVolumeBinding) {
      std::vector<VolumeClaimBinding> chosen;
      return binding_objections(volumes_, node, bind(slot, chosen));
    }
    NodeVolumes on_node = usage().on(slot);
    std::int32_t uses = uses_of_exclusive_claims();
    for (const auto [info, count] : moved) {
      const PodVolumes theirs(*info->pod, owner_.state_.storage());
      on_node.add(theirs, count);
      uses += count * volumes_.exclusive_claims_shared_with(theirs);
    }
    if (plugin == Plugin::kNodeVolumeLimits)
      return unless(!on_node.would_exceed(owner_.limits_[slot], volumes_), Reason::kTooManyVolumes);
    return on_node.has_conflicting_disk(volumes_) ? Objections{{Reason::kDiskConflict}}
                                                  : unless(uses == 0, Reason::kClaimInUse);
  }

  void reject_nodes(Plugin plugin, NodeRejections& rejections) override {
    owner_.follow_journal();
    if (plugin == Plugin::kVolumeRestrictions) reject_conflicts(rejections);
    if (plugin == Plugin::kNodeVolumeLimits) reject_crowded(rejections);
    if (plugin == Plugin::kVolumeBinding) reject_unbindable(rejections);
  }

  bool scores(Plugin /*plugin*/) const override {
    return binds_ && scores_capacity_ && std::ranges::any_of(volumes_.delayed, [this](const VolumeClaim* claim) {
             return owner_.classes_with_sizes_.contains(claim->spec.storage_class);
           });
  }

  std::vector<std::int64_t> score(Plugin /*plugin*/, std::span<const NodeId> nodes) const override {
    std::vector<std::int64_t> scores(nodes.size());
    std::vector<VolumeClaimBinding> chosen;
    std::ranges::transform(nodes, scores.begin(), [&](NodeId node) {
      bind(node, chosen);
      return score_storage_capacity(chosen);
    });
    return scores;
  }

  void reserve(NodeId node, Reservations& chosen) override {
    owner_.reserved_ = &volumes_;
    std::vector<VolumeClaimBinding> added;
    if (binds_) bind(node, added);
    for (const VolumeClaimBinding& binding : added) {
      owner_.usage_.bind(binding);
      owner_.state_.undo_log().remember([&usage = owner_.usage_, binding] { usage.unbind(binding); });
    }
    for (const VolumeClaim* claim : volumes_.delayed) {
      const VolumeClaimBinding* binding = usage().bindings().of(*claim);
      if (binding == nullptr && claim->selected_node.empty()) continue;
      chosen.volumes.push_back(
          {claim->name, binding != nullptr && binding->volume != nullptr ? binding->volume->name : Symbol()});
    }
  }

 private:
  const VolumeUsage& usage() const { return owner_.usage_; }

  std::optional<Reason> bind(NodeId node, std::vector<VolumeClaimBinding>& chosen) const {
    return offers_ != nullptr ? offers_->bind(volumes_.delayed, node, chosen) : std::nullopt;
  }

  /// By pods on nodes that are present.
  std::int32_t uses_of_exclusive_claims() const {
    std::int32_t uses = 0;
    for (const VolumeClaim* claim : volumes_.exclusive) {
      for (const NodeId node : usage().users(*claim)) uses += owner_.state_.nodes().is_present(node) ? 1 : 0;
    }
    return uses;
  }

  void reject_conflicts(NodeRejections& rejections) const {
    const bool is_taken = uses_of_exclusive_claims() > 0;
    if (volumes_.disks.empty() && !is_taken) return;
    const std::span<Word> conflicting = rejections.mask_for(Plugin::kVolumeRestrictions, {Reason::kDiskConflict});
    for (const Volume* disk : volumes_.disks) {
      for (const NodeId node : usage().users(*disk))
        set_bit(conflicting, node, usage().on(node).has_conflicting_disk(volumes_));
    }
    if (!is_taken) return;
    std::ranges::transform(conflicting, rejections.mask_for(Plugin::kVolumeRestrictions, {Reason::kClaimInUse}).begin(),
                           std::bit_not{});
  }

  void reject_crowded(NodeRejections& rejections) const {
    if (volumes_.attachments.empty() || owner_.state_.storage().nodes.empty()) return;
    const std::span<Word> full = rejections.mask_for(Plugin::kNodeVolumeLimits, {Reason::kTooManyVolumes});
    for (const Attachment& each : volumes_.attachments) {
      unite(full,
            owner_.crowded(each.driver, std::ranges::count(volumes_.attachments, each.driver, &Attachment::driver)));
    }
    // A node that has one of the volumes already needs fewer places.
    for (const Attachment& each : volumes_.attachments) {
      for (const NodeId node : usage().users(each)) {
        if (contains(full.data(), node))
          set_bit(full, node, usage().on(node).would_exceed(owner_.limits_[node], volumes_));
      }
    }
  }

  void reject_unbindable(NodeRejections& rejections) {
    if (!volumes_.delayed.empty()) offers_ = &owner_.offers_for(volumes_.delayed);
    const VolumeClaimBindings& bindings = usage().bindings();
    const auto is_promised = [&](const VolumeClaim* claim) {
      return bindings.of(*claim) != nullptr || bindings.reserved_for(*claim) != nullptr ||
             !claim->selected_node.empty();
    };
    // A promise is about particular nodes, so each node is judged by itself.
    if (volumes_.lacks_bound_volume || std::ranges::any_of(volumes_.delayed, is_promised))
      return CycleState::reject_nodes(Plugin::kVolumeBinding, rejections);
    if (offers_ == nullptr) return;
    const auto& [no_volume, no_capacity] = offers_->refusals(volumes_.delayed);
    if (!no_volume.empty()) unite(rejections.mask_for(Plugin::kVolumeBinding, {Reason::kNoVolumeToBind}), no_volume);
    if (!no_capacity.empty()) unite(rejections.mask_for(Plugin::kVolumeBinding, {Reason::kNoFreeStorage}), no_capacity);
  }

  VolumeFilter& owner_;
  const Pod& pod_;
  PodVolumes volumes_;
  bool binds_;
  bool scores_capacity_;
  VolumeOffers* offers_ = nullptr;  ///< Set for each attempt, if some claim waits for the pod.
};

VolumeFilter::VolumeFilter(ClusterState& state) : state_(state), usage_(state.storage()) {
  for (const StorageCapacity& each : state.storage().capacities) classes_with_sizes_.insert(each.storage_class);
  for (const auto& [name, each] : state.storage().volumes) {
    if (each.available || !each.claim) classes_with_sizes_.insert(each.spec.storage_class);
  }
}

std::unique_ptr<CycleState> VolumeFilter::pre_filter(const Pod& pod, const Profile& profile) {
  return std::make_unique<PodState>(*this, pod, profile);
}

void VolumeFilter::add_pod(const Pod& pod, NodeId node) {
  if (reserved_ == nullptr) return count(pod, node, 1);
  usage_.add(*std::exchange(reserved_, nullptr), node, 1);
}

void VolumeFilter::follow_journal() {
  if (const auto changed = cursor_.advance(state_.journal())) {
    for (auto& [question, mask] : crowded_) {
      for (const NodeId node : *changed)
        set_bit(mask, node, !usage_.on(node).has_places(limits_[node], question.first, question.second));
    }
    return;
  }
  crowded_.clear();
  offers_.clear();
  limits_.assign(state_.nodes().slot_count(), nullptr);
  for (const auto& [name, limits] : state_.storage().nodes) {
    if (const NodeId node = state_.nodes().find_slot(name); node != kNoNode) limits_[node] = &limits;
  }
}

std::span<const Word> VolumeFilter::crowded(Symbol driver, std::int64_t places) {
  std::vector<Word>& mask = crowded_[{driver, places}];
  if (!mask.empty()) return mask;
  mask.resize(state_.nodes().padded_slots() / kWordBits);
  tbb::parallel_for(0, next_id(limits_), kTileNodes, [&](NodeId first) {
    for (NodeId node = first; node < std::min(first + kTileNodes, next_id(limits_)); ++node)
      set_bit(mask, node, !usage_.on(node).has_places(limits_[node], driver, places));
  });
  return mask;
}

VolumeOffers& VolumeFilter::offers_for(std::span<const VolumeClaim* const> delayed) {
  VolumeOffers::Classes classes;
  for (const VolumeClaim* claim : delayed) {
    const Symbol name = claim->spec.storage_class;
    if (std::ranges::count(classes, name) == 0)
      classes.insert(std::upper_bound(classes.begin(), classes.end(), name), name);
  }
  VolumeOffers& offers = offers_.try_emplace(classes, state_.nodes(), usage_, classes).first->second;
  offers.follow_trades();
  return offers;
}

}  // namespace berth
