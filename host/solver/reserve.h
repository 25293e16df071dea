#pragma once

#include "host/solver/batcher.h"
#include "host/solver/diagnosis.h"

namespace berth {

/// The sequential stage: each pod takes its best node, and the next one sees it there.
class Reserve {
 public:
  Reserve(ClusterState& state, const EncodedQueue& queue, const SchedulerConfig& config, const HostKernels& host);

  const ReserveContext& context() const { return context_; }

  /// The backend has just matched a batch against the cluster as it is.
  void begin_batch() { batch_start_ = journal_.size(); }

  Decision decide(const Pod& pod, const Entrant& entrant, const Source& source);

 private:
  NodeId from_pin(const Entrant& entrant, NodeId node, const Row* row) const;
  NodeId from_shortlist(const ShortlistJob& job) const;
  std::optional<Key> repair(const ShortlistJob& job) const;

  ClusterState& state_;
  std::vector<NodeId> journal_;
  std::vector<std::uint32_t> journal_size_at_change_;  ///< By node.
  std::size_t batch_start_ = 0;
  ReserveContext context_;
  Chooser chooser_;
  Diagnosis diagnosis_;
};

}  // namespace berth
