#pragma once

#include "host/replay/chunks.h"
#include "host/replay/job_arrays.h"
#include "host/solver/encoded_queue.h"
#include "kernels/backend.h"

namespace berth::replay {

/// Restates the ordinary solver's nodes, shapes and topology rules in the kernel's terms. Throws NotCovered.
class RuleWriter {
 public:
  RuleWriter(const EncodedQueue& queue, ClusterState& state, const HostKernels& host, JobArrays& arrays);

  const Chunks& chunks() const { return chunks_; }

  /// All of a kind that says where its pods may go, and how they are scored.
  Kind write(const EncodedPod& encoded, const PodSpec& spec);
  /// The kernel's counters that such a pod adds to. Every kind must have been written.
  std::vector<std::int32_t> counters_of(PodClassId pod_class) const;

 private:
  using Mask = std::vector<Word>;

  /// The part of a kind that comes from its topology rules.
  struct Terms {
    Range groups;
    Range terms;
    Range sources;
    bool has_levels = false;
  };

  void write_nodes();
  Mask evaluate(Range expression) const;
  MaskId store(Mask mask);
  MaskId store(Range expression);
  Range write_subsets(const Shape& shape, const PodSpec& spec);
  Terms write_terms(const TopologyRules& rules);
  std::int32_t write_counter(CounterId counter);

  const EncodedQueue& queue_;
  ClusterState& state_;
  const HostKernels& host_;
  JobArrays& arrays_;
  NodeLookup lookup_;
  std::vector<Division> divisions_;
  Chunks chunks_;

  absl::flat_hash_map<Mask, MaskId> mask_ids_;
  absl::flat_hash_map<std::vector<Instruction>, MaskId> expressions_;
  absl::flat_hash_map<ShapeId, Range> subsets_;
  absl::flat_hash_map<TopologyRulesId, Terms> terms_;
  absl::flat_hash_map<std::vector<std::int32_t>, Range> groups_;
  absl::flat_hash_map<CounterId, std::int32_t> counters_;
};

}  // namespace berth::replay
