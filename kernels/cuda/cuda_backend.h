#pragma once

#include <memory>
#include <string>

#include "kernels/backend.h"

namespace berth {

/// The name of the GPU that the backend would use. Throws BackendError, with the cause, if none.
std::string find_cuda_device();

/// Throws BackendError likewise.
std::unique_ptr<Backend> make_cuda_backend();

}  // namespace berth
