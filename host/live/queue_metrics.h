#pragma once

#include "host/live/cache.h"
#include "host/live/metrics.h"
#include "host/queue/admissions.h"

namespace berth::live {

/// Once they have decided.
void show_queues(queue::Admissions& admissions, Cache& cache, Metrics& metrics);

}  // namespace berth::live
