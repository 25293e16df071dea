// What a test may set and see of the machine that the interpreter pretends to be.
#pragma once

#include <driver_types.h>

#include <climits>
#include <cstdint>
#include <map>
#include <string>

namespace berth::ptx {

struct Machine {
  int driver_version = INT_MAX;
  bool has_device = true;
  int compute_major = 9;
  bool launches_fail = false;
  std::size_t free_device_bytes = SIZE_MAX;
  int waits_until_failure = INT_MAX;

  cudaError_t last_error = cudaSuccess;
  int waits = 0;
  std::size_t bytes_to_device = 0;
  int device_allocations = 0;
  int pinned_allocations = 0;
  std::map<std::string, int> launches;  ///< By the kernel's bare name.
};

/// It starts with the fault that BERTH_PTX_FAULT names, if any.
Machine& machine();

}  // namespace berth::ptx
