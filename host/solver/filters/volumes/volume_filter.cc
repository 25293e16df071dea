#include "host/solver/filters/volumes/volume_filter.h"

#include <tbb/parallel_for.h>

#include "host/solver/node_masks.h"

namespace berth {

std::span<const VolumeFilters::RejectedNodes> VolumeFilters::rejected(const PodVolumes& volumes,
                                                                      const Profile& profile) {
  bar_count_ = 0;
  if (limits_.empty()) find_limits();
  if (profile.runs(Plugin::kVolumeRestrictions, Point::kFilter)) bar_conflicts(volumes);
  if (profile.runs(Plugin::kNodeVolumeLimits, Point::kFilter)) bar_crowded_nodes(volumes);
  if (profile.runs(Plugin::kVolumeBinding, Point::kFilter)) bar_unbindable(volumes);
  return std::span(bars_).first(bar_count_);
}

std::vector<Word>& VolumeFilters::add_bar(Plugin plugin, Reason reason) {
  if (bar_count_ == bars_.size()) bars_.emplace_back();
  RejectedNodes& bar = bars_[bar_count_++];
  bar.plugin = plugin;
  bar.reason = reason;
  bar.nodes.assign(context_.queue.tables().word_count, 0);
  return bar.nodes;
}

std::int32_t VolumeFilters::uses_of_exclusive_claims(const PodVolumes& volumes) const {
  std::int32_t uses = 0;
  for (const VolumeClaim* claim : volumes.exclusive) {
    for (const NodeId node : context_.state.volumes().users(*claim))
      uses += context_.state.nodes().is_present(node) ? 1 : 0;
  }
  return uses;
}

void VolumeFilters::bar_conflicts(const PodVolumes& volumes) {
  const bool is_taken = uses_of_exclusive_claims(volumes) > 0;
  if (volumes.disks.empty() && !is_taken) return;
  const VolumeUsage& usage = context_.state.volumes();
  std::vector<Word>& conflicting = add_bar(Plugin::kVolumeRestrictions, Reason::kDiskConflict);
  for (const Volume* disk : volumes.disks) {
    for (const NodeId node : usage.users(*disk))
      set_bit(conflicting, node, usage.on(node).has_conflicting_disk(volumes));
  }
  if (!is_taken) return;
  std::vector<Word>& rest = add_bar(Plugin::kVolumeRestrictions, Reason::kClaimInUse);
  std::ranges::transform(bars_[bar_count_ - 2].nodes, rest.begin(), std::bit_not{});
}

void VolumeFilters::find_limits() {
  const NodeTable& nodes = context_.state.nodes();
  limits_.resize(nodes.slot_count());
  for (const auto& [name, limits] : context_.state.volumes().storage().nodes) {
    if (const NodeId node = nodes.find_slot(name); node != kNoNode) limits_[node] = &limits;
  }
}

const std::vector<Word>& VolumeFilters::crowded(Symbol driver, std::int64_t places) {
  const auto [entry, is_new] = crowded_.try_emplace({driver, places});
  Crowded& known = entry->second;
  const auto judge = [&](NodeId node) {
    set_bit(known.nodes, node, !context_.state.volumes().on(node).has_places(limits_of(node), driver, places));
  };
  const auto changed = std::span(context_.journal).subspan(std::exchange(known.journal_read, context_.journal.size()));
  if (is_new) {
    known.nodes.resize(context_.queue.tables().word_count);
    tbb::parallel_for(0, context_.state.nodes().slot_count(), kTileNodes, [&](NodeId first) {
      for (NodeId node = first; node < std::min(first + kTileNodes, context_.state.nodes().slot_count()); ++node)
        judge(node);
    });
  } else {
    std::ranges::for_each(changed, judge);
  }
  return known.nodes;
}

void VolumeFilters::bar_crowded_nodes(const PodVolumes& volumes) {
  const VolumeUsage& usage = context_.state.volumes();
  if (volumes.attachments.empty() || usage.storage().nodes.empty()) return;
  std::vector<Word>& barred = add_bar(Plugin::kNodeVolumeLimits, Reason::kTooManyVolumes);
  for (const Attachment& each : volumes.attachments) {
    unite(barred, crowded(each.driver, std::ranges::count(volumes.attachments, each.driver, &Attachment::driver)));
  }
  // A node that has one of the volumes already needs fewer places.
  for (const Attachment& each : volumes.attachments) {
    for (const NodeId node : usage.users(each)) {
      if (contains(barred.data(), node)) set_bit(barred, node, usage.on(node).would_exceed(limits_of(node), volumes));
    }
  }
}

VolumeOffers& VolumeFilters::offers_for(std::span<const VolumeClaim* const> delayed) {
  VolumeOffers::Classes classes;
  for (const VolumeClaim* claim : delayed) {
    const Symbol name = claim->spec.storage_class;
    if (std::ranges::count(classes, name) == 0)
      classes.insert(std::upper_bound(classes.begin(), classes.end(), name), name);
  }
  return offers_.try_emplace(classes, context_.state, classes).first->second;
}

void VolumeFilters::bar_unbindable(const PodVolumes& volumes) {
  if (volumes.lacks_bound_volume) std::ranges::fill(add_bar(Plugin::kVolumeBinding, Reason::kVolumeMissing), ~Word{0});
  if (volumes.delayed.empty()) return;
  VolumeOffers& offers = offers_for(volumes.delayed);
  const VolumeClaimBindings& bindings = context_.state.volumes().bindings();
  const auto is_promised = [&](const VolumeClaim* claim) {
    return bindings.of(*claim) != nullptr || bindings.reserved_for(*claim) != nullptr || !claim->selected_node.empty();
  };
  if (std::ranges::none_of(volumes.delayed, is_promised)) {
    const VolumeOffers::Refusals& refusals = offers.refusals(volumes.delayed);
    if (!refusals.no_volume.empty()) add_bar(Plugin::kVolumeBinding, Reason::kNoVolumeToBind) = refusals.no_volume;
    if (!refusals.no_capacity.empty()) add_bar(Plugin::kVolumeBinding, Reason::kNoFreeStorage) = refusals.no_capacity;
    return;
  }
  // A promise is about particular nodes, so each node is judged by itself.
  const std::size_t first = bar_count_;
  for (const Reason reason : {Reason::kNoVolumeToBind, Reason::kNoFreeStorage, Reason::kVolumeAffinity}) {
    add_bar(Plugin::kVolumeBinding, reason);
  }
  for (NodeId node = 0; node < context_.state.nodes().slot_count(); ++node) {
    if (!context_.state.nodes().is_present(node)) continue;
    if (const std::optional<Reason> reason = offers.bind(volumes.delayed, node, chosen_)) {
      set_bit(std::ranges::find(&bars_[first], &bars_[first] + 3, *reason, &RejectedNodes::reason)->nodes, node, true);
    }
  }
}

std::span<const VolumeClaimBinding> VolumeFilters::choose_bindings(const PodVolumes& volumes, NodeId node) {
  chosen_.clear();
  if (!volumes.delayed.empty()) offers_for(volumes.delayed).bind(volumes.delayed, node, chosen_);
  return chosen_;
}

}  // namespace berth
