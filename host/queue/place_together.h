#pragma once

#include "host/queue/placer.h"

namespace berth::queue {

/// Places workloads that have their quota in one ordinary solve, in this order, and gives each its decisions. False,
/// with the state as it was, unless every pod gets a node without evicting any.
bool place_together(std::span<QueuedWorkload* const> workloads, const Placer::Surroundings& around);

}  // namespace berth::queue
