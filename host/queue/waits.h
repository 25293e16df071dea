// Why a workload is still waiting, once the Admitter has done all that it can.
#pragma once

#include "host/queue/admitter.h"

namespace berth::queue {

/// A quota of which a workload wants more than its queue can have now.
struct Shortage {
  Symbol flavor;
  Symbol resource;
  Quantity wanted;
  Quantity available;
  Quantity nominal;
  Quantity most;  ///< With all that the queue could ever borrow.
  /// The workloads of its cohorts that have some, the greatest first.
  std::vector<std::pair<const QueuedWorkload*, Quantity>> holders;
};

/// For each flavor that suits the first pods for which none has enough.
std::vector<Shortage> find_shortages(const QueuedWorkload& waiting, const Admitted& admitted, bool with_holders);

class Waits {
 public:
  explicit Waits(Admitter& admitter) : admitter_(admitter) {}

  /// It names no amount that is in use, so that it seldom changes while the workload waits.
  FailurePtr why(const QueuedWorkload& waiting);
  /// Null if it has the quota and the nodes, and waits only for others.
  const FailurePtr& own_lack(const QueuedWorkload& waiting);
  FailurePtr lack_of_quota(const QueuedWorkload& waiting) const;

 private:
  FailurePtr find_lack(const QueuedWorkload& waiting);

  Admitter& admitter_;
  absl::flat_hash_map<std::shared_ptr<const Demand>, FailurePtr> lacks_;
};

}  // namespace berth::queue
