#pragma once

#include "host/model/queues.h"

namespace berth::live {

/// One system admits: Kueue, or berth.
struct QueueOptions {
  bool admits = false;
  bool backfill = false;
  QueueSettings settings;
  /// A Job that loses a pod keeps its quota under Kueue, so only system pods may preempt what Kueue has admitted.
  bool spares_admitted = false;
};

}  // namespace berth::live
