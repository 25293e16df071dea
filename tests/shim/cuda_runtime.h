// As much of the CUDA runtime and of the kernel language as berth uses, on the host. It lets the
// kernels' own source run without a GPU, which checks their logic and indexing.
//
// A stream does its work as late as it may, so a result that is read early, or a buffer that is reused early, shows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/shim/block_runner.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, modernize-avoid-c-arrays): CUDA's names
#define CUDART_VERSION 13000
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static  // One block runs at a time.

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorNoDevice, cudaErrorLaunchFailure };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
constexpr unsigned cudaStreamNonBlocking = 1;

struct CUstream_st {
  std::vector<std::function<void()>> queued;

  void drain() {
    for (const auto& work : std::exchange(queued, {})) work();
  }
};
using cudaStream_t = CUstream_st*;

struct dim3 {
  unsigned x;
  unsigned y;

  dim3(unsigned width = 1, unsigned height = 1) : x(width), y(height) {}
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

struct cudaDeviceProp {
  char name[256];
  int major;
};

inline dim3 blockIdx;
inline dim3 threadIdx;

namespace berth::shim {

/// What the shim pretends to be. Tests change it to inject faults.
struct Machine {
  int driver_version = 13000;
  bool has_device = true;
  int compute_major = 9;
  cudaError_t allocation = cudaSuccess;
  cudaError_t launch = cudaSuccess;
  std::size_t device_bytes = SIZE_MAX;  ///< That are free.
  int batches_until_failure = INT32_MAX;
};
/// For the whole program, BERTH_SHIM_FAULT names a fault.
inline Machine machine = [] {
  const char* fault = secure_getenv("BERTH_SHIM_FAULT");
  return std::map<std::string, Machine>{
      {"no-driver", {.driver_version = 0}},  {"old-driver", {.driver_version = 11040}},
      {"no-device", {.has_device = false}},  {"old-device", {.compute_major = 7}},
      {"no-memory", {.device_bytes = 0}},    {"launch", {.launch = cudaErrorLaunchFailure}},
      {"late", {.batches_until_failure = 0}}}[fault != nullptr ? fault : ""];
}();
inline std::map<void*, std::size_t> device_allocations;
inline std::set<const void*> pinned_allocations;
inline std::list<CUstream_st> streams;

}  // namespace berth::shim

inline const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaSuccess: return "no error";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorNoDevice: return "no CUDA-capable device is detected";
    case cudaErrorLaunchFailure: return "unspecified launch failure";
  }
  return "";
}

inline cudaError_t cudaDriverGetVersion(int* version) {
  *version = berth::shim::machine.driver_version;
  return cudaSuccess;
}

inline cudaError_t cudaSetDevice(int /*device*/) {
  return berth::shim::machine.has_device ? cudaSuccess : cudaErrorNoDevice;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {"the host shim", berth::shim::machine.compute_major};
  return cudaSetDevice(device);
}

inline cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  if (berth::shim::machine.allocation != cudaSuccess) return berth::shim::machine.allocation;
  berth::shim::pinned_allocations.insert(*memory = std::malloc(bytes));
  return cudaSuccess;
}

/// Freeing waits for the device.
inline cudaError_t cudaFreeHost(void* memory) {
  for (CUstream_st& stream : berth::shim::streams) stream.drain();
  berth::shim::pinned_allocations.erase(memory);
  std::free(memory);
  return cudaSuccess;
}

inline cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (bytes > berth::shim::machine.device_bytes) return cudaErrorMemoryAllocation;
  berth::shim::machine.device_bytes -= bytes;
  *memory = std::memset(std::malloc(bytes), 0xA5, bytes);  // A device's is not cleared either.
  berth::shim::device_allocations[*memory] = bytes;
  return cudaSuccess;
}

inline cudaError_t cudaFree(void* memory) {
  berth::shim::machine.device_bytes += berth::shim::device_allocations.extract(memory).mapped();
  return cudaFreeHost(memory);
}

inline cudaError_t cudaGetLastError() { return cudaSuccess; }

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = &berth::shim::streams.emplace_back();
  return cudaSuccess;
}

inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  stream->drain();
  berth::shim::streams.remove_if([stream](const CUstream_st& each) { return &each == stream; });
  return cudaSuccess;
}

inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (berth::shim::machine.batches_until_failure-- <= 0) return cudaErrorLaunchFailure;
  stream->drain();
  return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  if (kind == cudaMemcpyHostToDevice && !berth::shim::pinned_allocations.contains(from)) {
    // Pageable memory is staged before the call returns.
    stream->queued.emplace_back([to, staged = std::string(static_cast<const char*>(from), bytes)] {
      staged.copy(static_cast<char*>(to), staged.size());
    });
  } else {
    stream->queued.emplace_back([=] { std::memcpy(to, from, bytes); });
  }
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  stream->queued.emplace_back([=] { std::memset(to, value, bytes); });
  return cudaSuccess;
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  if (berth::shim::machine.launch != cudaSuccess) return berth::shim::machine.launch;
  config->stream->queued.emplace_back([=, grid = config->gridDim, threads = config->blockDim.x] {
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
        berth::shim::run_block(threads, threadIdx.x, [&] { kernel(arguments...); });
      }
    }
  });
  return cudaSuccess;
}

inline int __syncthreads_count(int predicate) { return berth::shim::barrier(predicate != 0); }
inline void __syncthreads() { berth::shim::barrier(false); }

/// Threads change places only at barriers, so a plain addition is atomic.
template <class T>
T atomicAdd(T* address, T value) {
  T old;
  std::memcpy(&old, address, sizeof old);
  value += old;
  std::memcpy(address, &value, sizeof value);
  return old;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, modernize-avoid-c-arrays)
