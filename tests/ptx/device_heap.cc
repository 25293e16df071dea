#include "tests/ptx/device_heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "tests/ptx/fault.h"

namespace berth::ptx {
namespace {

constexpr std::size_t kHeapBytes = std::size_t{64} << 30;

const Memory* watched_memory;
struct sigaction earlier_action;

void on_segmentation_fault(int /*signal*/, siginfo_t* details, void* /*context*/) {
  if (watched_memory->covers(address_of(details->si_addr))) {
    constexpr std::string_view kMessage = "PTX fault on the host: a device pointer is dereferenced\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(kFaultStatus);
  }
  sigaction(SIGSEGV, &earlier_action, nullptr);  // The access is made again on return.
}

}  // namespace

DeviceHeap::DeviceHeap()
    : addresses_(kHeapBytes, PROT_NONE), memory_("device memory", address_of(addresses_.data()), kHeapBytes) {
  watched_memory = &memory_;
  struct sigaction action {};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier_action);
}

void* DeviceHeap::allocate(std::size_t bytes) {
  // A free page lies before each allocation.
  const std::size_t page = getpagesize();
  const std::size_t offset = (used_ / page + 2) * page;
  if (offset > kHeapBytes || bytes > kHeapBytes - offset) return nullptr;
  used_ = offset + bytes;
  void* pointer = addresses_.data() + offset;
  memory_.allocate(address_of(pointer), bytes);
  sizes_[pointer] = bytes;
  return pointer;
}

std::size_t DeviceHeap::release(void* pointer) {
  const auto allocation = sizes_.extract(pointer);
  if (!allocation) throw Fault("{} is not an allocation of device memory", pointer);
  memory_.release_pages(address_of(pointer), allocation.mapped());
  return allocation.mapped();
}

}  // namespace berth::ptx
