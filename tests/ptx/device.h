#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <list>

#include "tests/ptx/device_heap.h"
#include "tests/ptx/interpreter.h"
#include "tests/ptx/registry.h"

/// Work is done as late as it may be, so a result that is read early, or a buffer that is reused early, shows.
struct CUstream_st {  // NOLINT(readability-identifier-naming): CUDA's name
  std::vector<std::function<void()>> queued;
};

namespace berth::ptx {

/// Runs `work`, and ends the process with a message if it throws a Fault.
void exit_on_fault(std::string_view doing, const std::function<void()>& work);

/// The state behind the CUDA runtime's calls.
class Device {
 public:
  Registry& registry() { return registry_; }

  cudaStream_t create_stream() { return &streams_.emplace_back(); }
  void destroy_stream(cudaStream_t stream);
  cudaError_t wait_for(cudaStream_t stream);

  /// Null if there is not enough.
  void* allocate(std::size_t bytes);
  void release(void* pointer);
  void* allocate_pinned(std::size_t bytes);
  void release_pinned(void* pointer);

  void upload(void* to, const void* from, std::size_t bytes, cudaStream_t stream);
  void download(void* to, const void* from, std::size_t bytes, cudaStream_t stream);
  void fill(void* to, std::byte value, std::size_t bytes, cudaStream_t stream);
  cudaError_t launch(const void* function, const cudaLaunchConfig_t& config, void** arguments);

 private:
  /// Null is the default stream.
  CUstream_st& resolve(cudaStream_t stream) { return stream != nullptr ? *stream : streams_.front(); }
  void enqueue(cudaStream_t stream, std::string name, std::function<void()> work);
  void finish_all();
  bool is_pinned(const void* pointer) const;

  Registry registry_;
  DeviceHeap heap_;
  Interpreter interpreter_{heap_.memory()};
  std::list<CUstream_st> streams_{1};
  std::map<Bits, std::vector<std::byte>, std::greater<>> pinned_;
  std::string latest_kernel_ = "no kernel";
};

}  // namespace berth::ptx
