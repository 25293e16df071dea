#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>

namespace cub {

template <class T, int kThreads, int kItems>
class BlockRadixSort {
 public:
  using TempStorage = std::array<T, std::size_t{kThreads} * kItems>;

  explicit BlockRadixSort(TempStorage& storage) : keys_(storage) {}

  // NOLINTNEXTLINE(readability-identifier-naming, modernize-avoid-c-arrays): CUB's signature
  void SortDescendingBlockedToStriped(T (&keys)[kItems]) {
    std::ranges::copy(keys, &keys_[std::size_t{threadIdx.x} * kItems]);
    __syncthreads();
    if (threadIdx.x == 0) std::ranges::sort(keys_, std::greater{});
    __syncthreads();
    for (int item = 0; item < kItems; ++item) keys[item] = keys_[item * kThreads + threadIdx.x];
  }

 private:
  TempStorage& keys_;
};

}  // namespace cub
