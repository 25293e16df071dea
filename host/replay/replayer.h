#pragma once

#include "host/model/scheduler_config.h"
#include "host/replay/job_arrays.h"
#include "host/replay/orders.h"
#include "kernels/backend.h"

namespace berth::replay {

/// A cluster and its queue, encoded once for any number of variants.
class Replayer {
 public:
  /// How one variant differs from the cluster and the configuration that were encoded.
  struct Choice {
    const SchedulerConfig* weights;        ///< It may score with fewer plugins, and with other weights.
    std::span<const std::int64_t> counts;  ///< It keeps the first so many of each list of optional nodes.
    std::uint64_t seed;                    ///< For sort_queue().
  };

  /// Optional nodes have no images, and take their DaemonSets' pods with them. With `most_rows`, a test makes kinds
  /// share rows. Throws NotCovered.
  Replayer(const Cluster& cluster, const SchedulerConfig& config, std::span<const std::vector<Symbol>> optional_nodes,
           const HostKernels& host, std::int32_t most_rows = 0);
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;

  /// How many choices keep the backend busy for a moment, within a fixed amount of memory.
  std::size_t batch_size(const Backend& backend) const;
  /// Adjacent choices that point to the same weights or counts share their encoding.
  std::vector<Totals> run(std::span<const Choice> choices, Backend& backend) const;

 private:
  /// Appends a mask of nodes, and makes it the variant's.
  void add_presence(std::span<const std::int64_t> counts, std::vector<Word>& presence, Variant& variant) const;

  JobArrays arrays_;
  std::optional<Orders> orders_;
  Job job_;
  std::vector<std::vector<NodeId>> optional_nodes_;
  std::int32_t node_count_ = 0;
};

/// What the kernel returns for the same decisions.
Totals totals_of(std::span<const Decision> decisions);

}  // namespace berth::replay
