#pragma once

#include "kernels/cuda/stream.cuh"

namespace berth::gpu {

inline constexpr int kBlockThreads = 256;
static_assert(kTileNodes % kBlockThreads == 0, "kernels over nodes assume whole blocks");

inline unsigned blocks_for(std::size_t threads) {
  return static_cast<unsigned>((threads + kBlockThreads - 1) / kBlockThreads);
}

/// Queues a kernel and does not wait. An empty grid is no work, and no error.
template <class... Parameters, class... Arguments>
void launch(const char* doing, const Stream& stream, void (*kernel)(Parameters...), dim3 grid,
            const Arguments&... arguments) {
  if (grid.x == 0) return;
  cudaLaunchConfig_t config{};
  config.gridDim = grid;
  config.blockDim = dim3(kBlockThreads);
  config.stream = stream.get();
  check(cudaLaunchKernelEx(&config, kernel, arguments...), doing);
}

}  // namespace berth::gpu
