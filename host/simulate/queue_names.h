#pragma once

#include "host/queue/workloads.h"

namespace berth::simulate {

/// What a trace's `queue` may be: a LocalQueue, with or without its namespace, or a ClusterQueue.
class QueueNames {
 public:
  struct Destination {
    Symbol name_space;
    std::variant<queue::MemberId, FailurePtr> queue;
  };

  QueueNames(const queue::QuotaTree& tree, const queue::Workloads& workloads, Symbol name_space)
      : tree_(tree), workloads_(workloads), name_space_(name_space) {}

  const Destination& operator[](Symbol name);

 private:
  Destination find(Symbol name) const;

  const queue::QuotaTree& tree_;
  const queue::Workloads& workloads_;
  Symbol name_space_;
  absl::flat_hash_map<Symbol, Destination> known_;
};

}  // namespace berth::simulate
