#pragma once

#include "host/model/cluster.h"
#include "kernels/replay/job.h"

namespace berth::replay {

/// The queue under any seed of sort_queue(), as runs of one array. A shuffle keeps a workload's pods together, so an
/// order costs only as much as there are workloads.
class Orders {
 public:
  /// `kinds` has one for each pod of the unshuffled queue. They are appended again, by workload.
  Orders(std::span<const Pod* const> queue, std::vector<KindId>& kinds);

  std::size_t runs_of_a_shuffle() const { return workloads_.size(); }
  std::vector<Range> runs(std::uint64_t seed) const;

 private:
  struct Run {
    std::int32_t rank;  ///< Only pods of one rank change places.
    std::uint64_t workload;
    Range pods;
  };

  std::int32_t pods_;
  std::vector<Run> workloads_;
};

/// The most kinds that have pods both behind and ahead at any one time.
std::int32_t most_kinds_under_way(std::span<const Range> runs, std::span<const KindId> pods,
                                  std::span<const Kind> kinds);

}  // namespace berth::replay
