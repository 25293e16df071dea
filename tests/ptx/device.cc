#include "tests/ptx/device.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "tests/ptx/fault.h"
#include "tests/ptx/machine.h"

namespace berth::ptx {
namespace {

void finish(CUstream_st& stream) {
  for (const auto& work : std::exchange(stream.queued, {})) work();
}

bool is_within_limits(const Launch& launch) {
  constexpr Triple kLargestGrid{INT_MAX, 65535, 65535};
  constexpr Bits kMostSharedBytes = 48 << 10;
  Bits shared_bytes = launch.dynamic_shared_bytes;
  for (const Extent& each : launch.kernel->shared_variables) shared_bytes += each.bytes;
  return std::ranges::equal(launch.grid_size, kLargestGrid,
                            [](unsigned size, unsigned most) { return size >= 1 && size <= most; }) &&
         launch.block_threads() >= 1 && launch.block_threads() <= launch.kernel->entry->most_threads &&
         shared_bytes <= kMostSharedBytes;
}

void record_launch(const std::string& name) {
  ++machine().launches[name];
  if (const char* path = secure_getenv("BERTH_PTX_LOG")) std::ofstream(path, std::ios::app) << name << '\n';
}

}  // namespace

void exit_on_fault(std::string_view doing, const std::function<void()>& work) {
  try {
    work();
  } catch (const Fault& fault) {
    fmt::print(stderr, "PTX fault in {}: {}\n", doing, fault.what());
    std::_Exit(kFaultStatus);
  }
}

void Device::enqueue(cudaStream_t stream, std::string name, std::function<void()> work) {
  resolve(stream).queued.emplace_back([name = std::move(name), work = std::move(work)] { exit_on_fault(name, work); });
}

void Device::finish_all() { std::ranges::for_each(streams_, finish); }

void Device::destroy_stream(cudaStream_t stream) {
  finish(*stream);
  streams_.remove_if([stream](const CUstream_st& each) { return &each == stream; });
}

cudaError_t Device::wait_for(cudaStream_t stream) {
  ++machine().waits;
  if (machine().waits_until_failure-- <= 0) return cudaErrorLaunchFailure;
  finish(resolve(stream));
  return cudaSuccess;
}

void* Device::allocate(std::size_t bytes) {
  void* pointer = bytes <= machine().free_device_bytes ? heap_.allocate(bytes) : nullptr;
  if (pointer == nullptr) return nullptr;
  machine().free_device_bytes -= bytes;
  ++machine().device_allocations;
  return pointer;
}

void Device::release(void* pointer) {
  finish_all();
  if (pointer != nullptr) exit_on_fault("cudaFree", [&] { machine().free_device_bytes += heap_.release(pointer); });
}

void* Device::allocate_pinned(std::size_t bytes) {
  ++machine().pinned_allocations;
  std::vector<std::byte> memory(bytes, std::byte{0xA5});
  const Bits address = address_of(memory.data());
  return pinned_.emplace(address, std::move(memory)).first->second.data();
}

void Device::release_pinned(void* pointer) {
  finish_all();
  exit_on_fault("cudaFreeHost", [&] {
    if (pointer != nullptr && pinned_.erase(address_of(pointer)) == 0) throw Fault("{} is not pinned", pointer);
  });
}

bool Device::is_pinned(const void* pointer) const {
  const auto before = pinned_.lower_bound(address_of(pointer));
  return before != pinned_.end() && address_of(pointer) - before->first < before->second.size();
}

void Device::upload(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  const std::span source(static_cast<const std::byte*>(from), bytes);
  const auto enqueue_copy = [&](auto values) {
    enqueue(stream, "a copy to the device", [this, to, values = std::move(values)] {
      std::ranges::copy(values, heap_.memory().write(address_of(to), values.size()).begin());
    });
  };
  if (is_pinned(from)) {
    enqueue_copy(source);
  } else {
    enqueue_copy(std::vector(source.begin(), source.end()));  // Pageable memory is staged before the call returns.
  }
}

void Device::download(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  enqueue(stream, "a copy to the host after " + latest_kernel_, [this, to, from, bytes] {
    std::ranges::copy(heap_.memory().read(address_of(from), bytes), static_cast<std::byte*>(to));
  });
}

void Device::fill(void* to, std::byte value, std::size_t bytes, cudaStream_t stream) {
  enqueue(stream, "a memset",
          [this, to, value, bytes] { std::ranges::fill(heap_.memory().write(address_of(to), bytes), value); });
}

cudaError_t Device::launch(const void* function, const cudaLaunchConfig_t& config, void** arguments) {
  if (machine().launches_fail) return cudaErrorLaunchFailure;
  const std::string name = registry_.name_of(function);
  const auto triple = [](dim3 size) { return Triple{size.x, size.y, size.z}; };
  Launch launch{nullptr, triple(config.gridDim), triple(config.blockDim), config.dynamicSmemBytes};
  exit_on_fault(name, [&] {
    if (config.numAttrs != 0) throw Fault("unknown launch attributes");
    launch.kernel = &registry_.kernel_of(function);
  });
  if (!is_within_limits(launch)) return cudaErrorInvalidConfiguration;
  for (const Extent& parameter : launch.kernel->parameters) {
    const auto* value = static_cast<const std::byte*>(*arguments++);
    launch.arguments.emplace_back(value, value + parameter.bytes);
  }
  latest_kernel_ = name;
  enqueue(config.stream, name, [this, name, launch = std::move(launch)] {
    interpreter_.run(launch);
    record_launch(name);
  });
  return cudaSuccess;
}

}  // namespace berth::ptx
