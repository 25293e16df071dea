#pragma once

#include <array>

#include "kernels/backend.h"

namespace berth {

/// Calls `visit(node, key)` for those of the nodes that are eligible.
template <class Visit>
void rescore_eligible(const HostKernels& host, const MatchedShape& matched, const Extremes& extremes,
                      std::span<const NodeId> nodes, const Visit& visit) {
  constexpr std::size_t kAtOnce = 64;
  std::array<NodeId, kAtOnce + kWidestVector> eligible;
  std::array<Key, kAtOnce + kWidestVector> keys;
  for (auto next = nodes.begin(); next != nodes.end();) {
    std::size_t count = 0;
    for (; next != nodes.end() && count < kAtOnce; ++next) {
      eligible[count] = *next;
      count += contains(matched.eligible(), *next) ? 1 : 0;
    }
    if (count == 0) return;
    std::fill_n(&eligible[count], kWidestVector, eligible[0]);
    host.rescore(matched, extremes, {eligible.data(), count}, keys.data());
    for (std::size_t index = 0; index < count; ++index) visit(eligible[index], keys[index]);
  }
}

}  // namespace berth
