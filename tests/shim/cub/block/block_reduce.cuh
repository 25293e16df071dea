#pragma once

#include <cuda_runtime.h>

#include <array>
#include <numeric>

namespace cub {

/// Keeps CUB's contract: only thread 0 gets the result, and the storage is not free until a barrier.
template <class T, int kThreads>
class BlockReduce {
 public:
  using TempStorage = std::array<T, kThreads>;

  explicit BlockReduce(TempStorage& storage) : values_(storage) {}

  template <class Combine>
  T Reduce(T value, Combine combine) {  // NOLINT(readability-identifier-naming): CUB's name
    values_[threadIdx.x] = value;
    __syncthreads();
    return threadIdx.x == 0 ? std::accumulate(values_.begin() + 1, values_.end(), value, combine) : value;
  }

 private:
  TempStorage& values_;
};

}  // namespace cub
