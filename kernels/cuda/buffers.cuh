#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "kernels/cuda/stream.cuh"

namespace berth::gpu {

/// Page-locked host memory, which the device copies without staging it.
template <class T>
struct PinnedAllocator {
  using value_type = T;

  PinnedAllocator() = default;
  template <class Other>
  explicit PinnedAllocator(const PinnedAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, count * sizeof(T)), "allocating pinned memory");
    return static_cast<T*>(memory);
  }
  /// Freeing fails only after an earlier error, which has been reported.
  void deallocate(T* memory, std::size_t /*count*/) noexcept { static_cast<void>(cudaFreeHost(memory)); }
  bool operator==(const PinnedAllocator&) const = default;
};

struct OutOfDeviceMemory : BackendError {
  using BackendError::BackendError;
};

/// Device memory that only grows, so that batches soon stop allocating.
template <class T>
class DeviceBuffer {
 public:
  /// The contents are lost.
  std::span<T> resize(std::size_t size) {
    if (size > capacity_) {
      // Every cudaFree waits for the device, so the buffer doubles unless memory is short.
      const std::size_t ample = std::max(size, 2 * capacity_);
      *this = {};
      if (!try_allocate(ample) && !try_allocate(size)) throw OutOfDeviceMemory("the GPU is out of memory");
    }
    size_ = size;
    return span();
  }
  std::span<T> span() { return {storage_.get(), size_}; }

  /// Pinned values must stay as they are until the stream has been waited for.
  std::span<T> upload_async(std::span<const T> values, const Stream& stream) {
    resize(values.size());
    if (!values.empty()) {
      check(cudaMemcpyAsync(span().data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
            "copying to the device");
    }
    return span();
  }

  std::span<T> zeros_async(std::size_t size, const Stream& stream) {
    resize(size);
    if (size > 0) check(cudaMemsetAsync(span().data(), 0, span().size_bytes(), stream.get()), "clearing device memory");
    return span();
  }

 private:
  struct Free {
    /// It waits for the device, so no kernel loses its memory.
    void operator()(T* memory) const noexcept { static_cast<void>(cudaFree(memory)); }
  };

  bool try_allocate(std::size_t capacity) {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, capacity * sizeof(T));
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());  // Or Thrust would take it for its own.
      return false;
    }
    check(status, "allocating device memory");
    storage_.reset(static_cast<T*>(memory));
    capacity_ = capacity;
    return true;
  }

  std::unique_ptr<T, Free> storage_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

/// An array with a pinned copy on the host, which crosses in one transfer.
template <class T>
struct Mirrored {
  std::vector<T, PinnedAllocator<T>> host;
  DeviceBuffer<T> device;

  /// Pinning is slow, so the vector skips the small sizes that it would double through.
  Mirrored() { host.reserve((std::size_t{64} << 10) / sizeof(T)); }

  std::span<T> upload_async(const Stream& stream) { return device.upload_async(host, stream); }

  void download_async(const Stream& stream) {
    static_assert(std::has_unique_object_representations_v<T>, "no kernel writes padding, but it would be copied");
    const std::span<T> values = device.span();
    if (values.empty()) return;
    if (host.size() < values.size()) host.resize(values.size());
    check(cudaMemcpyAsync(host.data(), values.data(), values.size_bytes(), cudaMemcpyDeviceToHost, stream.get()),
          "copying from the device");
  }
};

}  // namespace berth::gpu
