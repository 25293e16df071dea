#pragma once

#include "host/queue/admissions.h"

namespace berth::live {

/// Backfill's promises from one pass to the next. Made afresh, those of two queues could change places, and one of them
/// would be broken. They are kept by name, since a pass leaves nothing else behind.
class KeptPromises {
 public:
  void keep(queue::Admissions& admissions);
  /// Once the workloads are submitted. It leaves out those whose workload, flavors or nodes have changed.
  void restore(queue::Admissions& admissions) const;

 private:
  struct Kept {
    std::size_t place;  ///< Among the promises.
    std::int64_t start;
    std::int64_t made;
    std::int32_t borrowing_height;
    std::vector<std::string> flavors;  ///< By choice.
    absl::flat_hash_map<std::string, NodePtr> nodes_by_pod;
  };

  static std::optional<queue::Promises::Promise> as_promise(const Kept& kept, queue::QueuedWorkload& head,
                                                            queue::Admitter& admitter);

  absl::flat_hash_map<std::string, Kept> by_first_pod_;
};

}  // namespace berth::live
