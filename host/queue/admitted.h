#pragma once

#include <absl/container/btree_map.h>

#include "host/queue/queued_workload.h"
#include "host/queue/quota_ledger.h"

namespace berth::queue {

/// The workloads that hold quota, in the orders in which they are evicted and in which they end.
class Admitted {
 public:
  /// Those that are leaving already, then the lowest priority, and then the latest to be admitted.
  using VictimRank = std::tuple<bool, std::int32_t, std::int64_t, std::int64_t, std::int64_t>;
  using ByVictimRank = absl::btree_map<VictimRank, QueuedWorkload*>;
  using ByDeadline = absl::btree_map<std::pair<std::int64_t, std::int64_t>, QueuedWorkload*>;

  explicit Admitted(const QuotaTree& quotas) : tree(quotas), ledger(quotas), by_queue_(quotas.queue_count()) {
    for (MemberId queue = 0; queue < tree.queue_count(); ++queue) has_preemptors_ |= tree.spec(queue).preempts();
  }

  static VictimRank victim_rank(const QueuedWorkload& each) {
    return {!each.is_leaving, each.priority, -each.admitted, -each.turn, each.number};
  }

  void add(QueuedWorkload& workload) {
    ledger.add(workload.usage, 1);
    if (has_preemptors_) by_queue_[workload.queue].emplace(victim_rank(workload), &workload);
    by_deadline_.emplace_hint(by_deadline_.end(), std::pair(workload.deadline(), workload.number), &workload);
  }
  void remove(const QueuedWorkload& workload) {
    ledger.add(workload.usage, -1);
    if (has_preemptors_) by_queue_[workload.queue].erase(victim_rank(workload));
    by_deadline_.erase({workload.deadline(), workload.number});
  }

  /// Empty where no queue preempts.
  const ByVictimRank& in_queue(MemberId queue) const { return by_queue_[queue]; }
  const ByDeadline& by_deadline() const { return by_deadline_; }

  const QuotaTree& tree;
  QuotaLedger ledger;

 private:
  std::vector<ByVictimRank> by_queue_;
  ByDeadline by_deadline_;
  bool has_preemptors_ = false;
};

}  // namespace berth::queue
