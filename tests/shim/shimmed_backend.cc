// The CUDA backend's own source, compiled as C++ against this folder's headers.
#include "tests/shim/thrust_on_stream.h"
// It relies on the stand-ins above.
#include "kernels/cuda/cuda_backend.cu"  // NOLINT(bugprone-suspicious-include)
