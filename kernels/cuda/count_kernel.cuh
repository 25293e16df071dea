#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/rules/topology.h"

namespace berth::gpu {

/// A stretch of arrivals that one block adds to one channel's counts.
struct CountTask {
  static constexpr int kMostArrivals = 16 * kBlockThreads;

  Range arrivals;
  std::int32_t weight;
  std::int32_t included_mask;
  const DomainId* domain_of;
  std::size_t first_count;
};

/// The sums are of integers, so the order of the atomic additions cannot show.
static __global__ void __launch_bounds__(kBlockThreads)
    count_domains(const Tables tables, const CountTask* tasks, const Arrival* arrivals, const Word* masks,
                  std::int64_t* counts) {
  using Atomic = unsigned long long;  // The only 64-bit type that atomicAdd takes; negatives wrap.
  const CountTask task = tasks[blockIdx.x];
  const Word* included = tables.mask(masks, task.included_mask);
  for (auto index = task.arrivals.begin + static_cast<std::int32_t>(threadIdx.x); index < task.arrivals.end;
       index += kBlockThreads) {
    const Arrival arrival = arrivals[index];
    if (const std::int64_t change = count_change(arrival, included, task.weight); change != 0) {
      atomicAdd(reinterpret_cast<Atomic*>(counts + task.first_count + task.domain_of[arrival.node]),
                static_cast<Atomic>(change));
    }
  }
}

}  // namespace berth::gpu
