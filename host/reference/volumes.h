#pragma once

#include "host/reference/world.h"

namespace berth::reference {

/// The four volume plugins, for one attempt.
class Volumes {
 public:
  Volumes(const World& world, const Pod& pod);

  /// Another pod comes to a node or, with -1, leaves it.
  void shift(const Pod& other, int pods);

  Objections filter(Plugin plugin, const Host& host) const;
  std::optional<Reason> bind(const Host& host, std::vector<Binding>& chosen) const;

 private:
  const World& world_;
  const Storage& storage_;
  PodVolumes own_;
  std::int32_t exclusive_uses_ = 0;
};

}  // namespace berth::reference
