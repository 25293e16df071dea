#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "host/model/decision.h"

namespace berth {

struct NodeTotal {
  Symbol node;
  std::int64_t total;
};

/// None of these changes a decision.
struct SolverOptions {
  std::int32_t batch_pods = 0;  ///< 0 leaves it to the backend.
  std::int32_t most_rows = 0;   ///< 0 for as many as fit in a fixed amount of memory.
  /// Told how much of the queue is done, from 0 to 1.
  std::function<void(double)> on_progress;
  /// Told why a pod that preempts does not fit until its victims have gone.
  std::function<void(const Pod&, FailurePtr)> on_preemption;
  /// Told every feasible node's total, where there are two or more. It makes each pod cost a full row.
  std::function<void(const Pod&, std::span<const NodeTotal>)> on_totals;
};

}  // namespace berth
