// Stands in for kernels/cuda where there is no nvcc.
#include "kernels/cuda/cuda_backend.h"

namespace berth {

std::string find_cuda_device() { throw BackendError("this berth was built without CUDA"); }

std::unique_ptr<Backend> make_cuda_backend() { throw BackendError("this berth was built without CUDA"); }

}  // namespace berth
