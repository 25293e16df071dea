#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/backend.h"

namespace berth::gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess)
    throw BackendError(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

}  // namespace berth::gpu
