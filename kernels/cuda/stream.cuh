#pragma once

#include <memory>

#include "kernels/cuda/check.cuh"

namespace berth::gpu {

/// A queue of work for the device, which waits for no other stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "running kernels"); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept { static_cast<void>(cudaStreamDestroy(stream)); }
  };

  std::unique_ptr<CUstream_st, Destroy> stream_;
};

}  // namespace berth::gpu
