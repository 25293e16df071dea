// Thrust's way of queueing an algorithm on a stream, for the one algorithm that berth uses.
#pragma once

#include <cuda_runtime.h>
#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

namespace thrust {
namespace cuda {

struct OnStream {
  cudaStream_t stream = nullptr;

  static OnStream on(cudaStream_t chosen) { return {chosen}; }
};

inline constexpr OnStream par_nosync;  // NOLINT(readability-identifier-naming): Thrust's name

}  // namespace cuda

template <class Value, class Place>
void scatter(cuda::OnStream policy, const Value* first, const Value* last, Place* places, Value* into) {
  policy.stream->queued.emplace_back([=] { scatter(device, first, last, places, into); });
}

}  // namespace thrust
