#include "kernels/cuda/buffers.cuh"
#include "kernels/cuda/launch.cuh"
#include "tests/ptx/sample_kernels.h"

namespace berth::ptx {
namespace {

static_assert(kSampleThreads == gpu::kBlockThreads);

using Input = const std::int64_t*;
using Output = std::int64_t*;
constexpr unsigned kWholeWarp = ~0U;

template <class Choice>
Values run(void (*kernel)(Input, Output, Choice), const Values& input, Choice choice) {
  const gpu::Stream stream;
  gpu::DeviceBuffer<std::int64_t> sent;
  gpu::Mirrored<std::int64_t> output;
  gpu::launch("running a sample", stream, kernel, 1, sent.upload_async(input, stream).data(),
              output.device.resize(input.size()).data(), choice);
  output.download_async(stream);
  stream.wait();
  return {output.host.begin(), output.host.end()};
}

__global__ void copy_from_either(Input input, Output output, Input other) {
  output[threadIdx.x] = (other != nullptr ? other : input)[threadIdx.x];
}

__global__ void copy_shifted(Input input, Output output, int bytes) {
  output[threadIdx.x] = *reinterpret_cast<Input>(reinterpret_cast<const char*>(input + threadIdx.x) + bytes);
}

__global__ void clear_then_add(Input input, Output output, int bytes) {
  memset(output + threadIdx.x, 0, bytes);
  output[threadIdx.x] += input[threadIdx.x];
}

__global__ void copy_through_shared(Input input, Output output, unsigned writers) {
  __shared__ std::int64_t values[kSampleThreads];
  if (threadIdx.x < writers) values[threadIdx.x] = input[threadIdx.x];
  __syncthreads();
  output[threadIdx.x] = values[threadIdx.x];
}

__global__ void copy_some(Input input, Output output, unsigned writers) {
  if (threadIdx.x < writers) output[threadIdx.x] = input[threadIdx.x];
}

// In the next three, the interpreter's order of threads gives the right answer even without the barrier.

__global__ void read_earlier_warp(Input input, Output output, bool has_barrier) {
  __shared__ std::int64_t first;
  if (threadIdx.x == 0) first = input[0];
  if (has_barrier) __syncthreads();
  output[threadIdx.x] = threadIdx.x < 32 ? input[threadIdx.x] : input[threadIdx.x] - input[0] + first;
}

__global__ void reuse_storage(Input input, Output output, bool has_barrier) {
  volatile __shared__ std::int64_t storage;
  if (threadIdx.x == 32) storage = input[0];
  __syncthreads();
  output[threadIdx.x] = threadIdx.x == 0 ? storage : input[threadIdx.x];
  if (has_barrier) __syncthreads();
  if (threadIdx.x == 32) storage = 0;
}

__global__ void read_next_lane(Input input, Output output, bool has_barrier) {
  volatile __shared__ std::int64_t values[kSampleThreads];
  values[threadIdx.x ^ 1] = input[threadIdx.x ^ 1];
  if (has_barrier) __syncwarp();
  output[threadIdx.x] = values[threadIdx.x];
}

__global__ void copy_after_barrier(Input input, Output output, unsigned waiters) {
  if (threadIdx.x < waiters) __syncthreads();
  output[threadIdx.x] = input[threadIdx.x];
}

__global__ void copy_by_named_fma(Input input, Output output, double one) {
  output[threadIdx.x] = input[threadIdx.x] + static_cast<std::int64_t>(fma(one, one, -one));
}

/// As nvcc writes a product without --fmad=false.
__global__ void copy_by_plain_product(Input input, Output output, double one) {
  asm("mul.f64 %0, %0, %0;" : "+d"(one));
  output[threadIdx.x] = input[threadIdx.x] * static_cast<std::int64_t>(one);
}

__global__ void copy_after_sleep(Input input, Output output, unsigned nanoseconds) {
  __nanosleep(nanoseconds);
  output[threadIdx.x] = input[threadIdx.x];
}

__global__ void scramble_each(Input input, Output output, int /*unused*/) {
  output[threadIdx.x] = scramble(input[threadIdx.x]);
}

__device__ std::int64_t exchanged(std::int64_t value, Exchange exchange) {
  const bool is_odd = (value & 1) != 0;
  const unsigned odd_lanes = __ballot_sync(kWholeWarp, is_odd);
  switch (exchange) {
    case Exchange::kFromNext: return __shfl_down_sync(kWholeWarp, value, 1);
    case Exchange::kFromPreviousInEight: return __shfl_up_sync(kWholeWarp, value, 1, 8);
    case Exchange::kFromOpposite: return __shfl_xor_sync(kWholeWarp, value, 31);
    case Exchange::kFromLaneFive: return __shfl_sync(kWholeWarp, value, 5);
    case Exchange::kOddLanes: return odd_lanes;
    case Exchange::kSumOfOdd: return is_odd ? __reduce_add_sync(odd_lanes, static_cast<unsigned>(value)) : 0;
    default: return __reduce_min_sync(kWholeWarp, static_cast<int>(value));
  }
}

__global__ void exchange_each(Input input, Output output, Exchange exchange) {
  output[threadIdx.x] = exchanged(input[threadIdx.x], exchange);
}

__global__ void copy_by_fused_rule(Input input, Output output, double one);

}  // namespace

namespace planted {

Values host_pointer(const Values& input, bool is_faulty) {
  return run(copy_from_either, input, is_faulty ? input.data() : nullptr);
}
Values misaligned_access(const Values& input, bool is_faulty) { return run(copy_shifted, input, is_faulty ? 4 : 0); }
Values access_past_the_end(const Values& input, bool is_faulty) { return run(copy_shifted, input, is_faulty ? 8 : 0); }
Values unwritten_global_byte(const Values& input, bool is_faulty) {
  return run(clear_then_add, input, is_faulty ? 7 : 8);
}
Values unwritten_shared_byte(const Values& input, bool is_faulty) {
  return run<unsigned>(copy_through_shared, input, kSampleThreads - (is_faulty ? 1 : 0));
}
Values unwritten_result(const Values& input, bool is_faulty) {
  return run<unsigned>(copy_some, input, kSampleThreads - (is_faulty ? 1 : 0));
}
Values no_barrier_before_read(const Values& input, bool is_faulty) { return run(read_earlier_warp, input, !is_faulty); }
Values no_barrier_before_write(const Values& input, bool is_faulty) { return run(reuse_storage, input, !is_faulty); }
Values no_warp_barrier(const Values& input, bool is_faulty) { return run(read_next_lane, input, !is_faulty); }
Values barrier_of_some_threads(const Values& input, bool is_faulty) {
  return run<unsigned>(copy_after_barrier, input, is_faulty ? 64 : kSampleThreads);
}
Values fused_rule(const Values& input, bool is_faulty) {
  return run(is_faulty ? copy_by_fused_rule : copy_by_named_fma, input, 1.0);
}
Values fusable_product(const Values& input, bool is_faulty) {
  return run(is_faulty ? copy_by_plain_product : copy_by_named_fma, input, 1.0);
}
Values unknown_instruction(const Values& input, bool is_faulty) {
  return run<unsigned>(is_faulty ? copy_after_sleep : copy_some, input, kSampleThreads);
}

}  // namespace planted

Values scramble_on_device(const Values& input) { return run(scramble_each, input, 0); }

Values exchange_in_warps(const Values& input, Exchange exchange) { return run(exchange_each, input, exchange); }

namespace {

// Last in the file, since it renames all that follows.
#line 1 "kernels/rules/planted.h"
__global__ void copy_by_fused_rule(Input input, Output output, double one) {
  output[threadIdx.x] = input[threadIdx.x] + static_cast<std::int64_t>(fma(one, one, -one));
}

}  // namespace
}  // namespace berth::ptx
