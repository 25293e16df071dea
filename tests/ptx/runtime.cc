// Takes the place of libcudart, as far as berth, Thrust and nvcc's own code call it. Any other call fails to link.
#include <mutex>
#include <utility>

#include "tests/ptx/device.h"
#include "tests/ptx/fault.h"
#include "tests/ptx/machine.h"

namespace berth::ptx {
namespace {

thread_local std::vector<cudaLaunchConfig_t> pushed_configs;

cudaError_t remember(cudaError_t status) { return status == cudaSuccess ? status : machine().last_error = status; }

template <class T>
cudaError_t give(T* result, std::type_identity_t<T> value) {
  *result = value;
  return cudaSuccess;
}

cudaError_t check_device() { return remember(machine().has_device ? cudaSuccess : cudaErrorNoDevice); }

/// Holds the device for the rest of the statement.
class LockedDevice {
 public:
  Device* operator->() const {
    static auto* const device = new Device;  // Never destroyed, since destructors of statics may free memory.
    return device;
  }

 private:
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter)
extern "C" {

void** __cudaRegisterFatBinary(void* fat_binary) { return static_cast<void**>(fat_binary); }
void __cudaRegisterFatBinaryEnd(void** /*fat_binary*/) {}
void __cudaUnregisterFatBinary(void** /*fat_binary*/) {}
char __cudaInitModule(void** /*fat_binary*/) { return 1; }

void __cudaRegisterFunction(void** fat_binary, const char* host_function, char* /*device_function*/, const char* symbol,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  LockedDevice()->registry().add(fat_binary, host_function, symbol);
}

/// A kernel that uses such a variable fails when it is decoded.
void __cudaRegisterVar(void** /*fat_binary*/, char* /*host_variable*/, char* /*device_variable*/,
                       const char* /*symbol*/, int /*is_extern*/, std::size_t /*bytes*/, int /*is_constant*/,
                       int /*is_global*/) {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  pushed_configs.push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void* stream) {
  const cudaLaunchConfig_t config = pushed_configs.back();
  pushed_configs.pop_back();
  *grid = config.gridDim;
  *block = config.blockDim;
  *shared_bytes = config.dynamicSmemBytes;
  return give(static_cast<cudaStream_t*>(stream), config.stream);
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return give(kernel, static_cast<cudaKernel_t>(const_cast<void*>(function)));
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  return remember(LockedDevice()->launch(kernel, {grid, block, shared_bytes, stream}, arguments));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return remember(LockedDevice()->launch(function, *config, arguments));
}

cudaError_t cudaGetLastError() { return std::exchange(machine().last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return machine().last_error; }
const char* cudaGetErrorName(cudaError_t status) { return cudaGetErrorString(status); }

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaSuccess: return "no error";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorNoDevice: return "no CUDA-capable device is detected";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorLaunchFailure: return "unspecified launch failure";
    case cudaErrorNotSupported: return "not supported by the PTX interpreter";
    default: return "an error that the PTX interpreter did not raise";
  }
}

cudaError_t cudaDriverGetVersion(int* version) { return give(version, machine().driver_version); }
cudaError_t cudaGetDeviceCount(int* count) { return give(count, machine().has_device ? 1 : 0); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int /*device*/) { return check_device(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  // bench/ knows by the last three words that it must not time this.
  *properties = {.name = "a test build's PTX interpreter on the host, not a GPU", .major = machine().compute_major};
  return check_device();
}

/// Thrust sizes its grids by these, which are an H100's.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  switch (attribute) {
    case cudaDevAttrMultiProcessorCount: return give(value, 132);
    case cudaDevAttrMaxSharedMemoryPerBlock: return give(value, 48 << 10);
    case cudaDevAttrMaxGridDimX: return give(value, INT_MAX);
    default: return remember(cudaErrorNotSupported);
  }
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*function*/, int threads,
                                                                   std::size_t /*shared_bytes*/, unsigned /*flags*/) {
  return give(blocks, 2048 / threads);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  exit_on_fault("cudaFuncGetAttributes", [&] {
    const Kernel& kernel = LockedDevice()->registry().kernel_of(function);
    *attributes = {.maxThreadsPerBlock = static_cast<int>(kernel.entry->most_threads),
                   .ptxVersion = kernel.module->architecture};
  });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return give(stream, LockedDevice()->create_stream());
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  LockedDevice()->destroy_stream(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return remember(LockedDevice()->wait_for(stream)); }

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  *pointer = LockedDevice()->allocate(bytes);
  return remember(*pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cudaFree(void* pointer) {
  LockedDevice()->release(pointer);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return give(pointer, LockedDevice()->allocate_pinned(bytes));
}

cudaError_t cudaFreeHost(void* pointer) {
  LockedDevice()->release_pinned(pointer);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  switch (kind) {
    case cudaMemcpyHostToDevice:
      machine().bytes_to_device += bytes;
      LockedDevice()->upload(to, from, bytes, stream);
      return cudaSuccess;
    case cudaMemcpyDeviceToHost: LockedDevice()->download(to, from, bytes, stream); return cudaSuccess;
    default: return remember(cudaErrorNotSupported);
  }
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  LockedDevice()->fill(to, static_cast<std::byte>(value), bytes, stream);
  return cudaSuccess;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter)

}  // namespace berth::ptx
