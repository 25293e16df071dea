#include "host/solver/filters/volumes/volume_usage.h"

#include "host/base/find_in.h"

namespace berth {

void VolumeUsage::add(const PodVolumes& volumes, NodeId node, int pods) {
  if (node >= std::ssize(nodes_)) nodes_.resize(std::max<std::size_t>(node + 1, storage_->nodes.size()));
  nodes_[node].add(volumes, pods);
  const auto count = [&](const Attachment& key) {
    auto& nodes = users_[key];
    if (pods > 0) return nodes.push_back(node);
    *std::ranges::find(nodes, node) = nodes.back();
    nodes.pop_back();
    if (nodes.empty()) users_.erase(key);
  };
  for (const Attachment& attachment : volumes.attachments) count(attachment);
  for (const Volume* disk : volumes.disks) count(key_of(*disk));
  for (const VolumeClaim* claim : volumes.exclusive) count(key_of(*claim));
}

void VolumeUsage::bind(const VolumeClaimBinding& binding) {
  bindings_.add(binding);
  note_trade(binding.volume);
}

void VolumeUsage::unbind(const VolumeClaimBinding& binding) {
  bindings_.remove(binding);
  note_trade(binding.volume);
}

std::span<const NodeId> VolumeUsage::users_of(const Attachment& key) const {
  const auto* nodes = find_in(users_, key);
  return nodes != nullptr ? *nodes : std::span<const NodeId>{};
}

void VolumeUsage::note_trade(const PersistentVolume* volume) {
  if (volume == nullptr) return;
  trades_.append(volume);
  trades_.keep_at_least(storage_->volumes.size());
}

}  // namespace berth
