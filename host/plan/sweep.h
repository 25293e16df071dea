// Loses each node, rack or zone in turn, and places its pods again.
#pragma once

#include "host/plan/play.h"

namespace berth::plan {

struct Scenario {
  Symbol domain;
  std::vector<Symbol> nodes;
  std::int64_t displaced = 0;
  std::int64_t stranded = 0;  ///< Those that get no node, the lost ones and victims' replacements included.
  std::int64_t lost = 0;
  std::int64_t evicted = 0;  ///< Other pods, which the displaced ones preempt.
};

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  /// From `I/N`. Throws InputError.
  static Shard parse(std::string_view text);
};

/// The shard's scenarios, the worst first. The cluster's pending pods play no part. Throws InputError if no node has
/// the label.
std::vector<Scenario> sweep(Symbol label, Shard shard, const Cluster& cluster, const Engine& engine);

/// Loses the scenario's nodes for good, and places their pods.
PlayResult play_out(const Scenario& scenario, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
