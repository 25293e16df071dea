#pragma once

#include "host/reference/snapshot.h"

namespace berth::reference {

/// The four volume plugins, for one attempt.
class Volumes {
 public:
  Volumes(const Snapshot& snapshot, const Pod& pod);

  /// Another pod comes to a node or, with -1, leaves it.
  void shift(const Pod& other, int pods);

  Objections filter(Plugin plugin, const NodeInfo& node_info) const;
  std::optional<Reason> bind(const NodeInfo& node_info, std::vector<VolumeClaimBinding>& chosen) const;

 private:
  const Snapshot& snapshot_;
  const Storage& storage_;
  PodVolumes own_;
  std::int32_t exclusive_uses_ = 0;
};

}  // namespace berth::reference
