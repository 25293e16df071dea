#pragma once

#include "host/replay/rule_writer.h"

namespace berth::replay {

using NodesByName = absl::flat_hash_map<Symbol, NodeId>;

struct QueueInput {
  std::span<const Pod* const> pods;
  const EncodedQueue& queue;
  const ClusterState& state;
  const SchedulerConfig& config;
  const NodesByName& optional_nodes;
};

/// Sorts the pods into kinds, and writes those and each pod's. Throws NotCovered.
void write_kinds(const QueueInput& input, RuleWriter& rules, JobArrays& arrays);

}  // namespace berth::replay
