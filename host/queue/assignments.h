#pragma once

#include <absl/functional/function_ref.h>

#include "host/queue/admitted.h"

namespace berth::queue {

/// Offers the flavors for which the workload has quota, or with `may_preempt` could get it, until `take` returns true.
/// The first are those that Kueue would choose; the others are for when the nodes of those have no room.
bool offer_assignments(const QueuedWorkload& workload, Admitted& admitted, bool may_preempt,
                       absl::FunctionRef<bool(const Assignment&)> take);

/// What a head that is blocked keeps from borrowers: the unused part of its queue's own quota that it waits for.
Usage quota_to_hold(const QueuedWorkload& head, const Admitted& admitted);

}  // namespace berth::queue
