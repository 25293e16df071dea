// The CUDA backend's own source, compiled as C++ against this folder's headers.
#include <cuda_runtime.h>

#include "kernels/cuda/cuda_backend.cu"  // NOLINT(bugprone-suspicious-include)
