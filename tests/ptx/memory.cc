#include "tests/ptx/memory.h"

#include <sys/mman.h>

#include "tests/ptx/fault.h"

namespace berth::ptx {

Mapping::Mapping(std::size_t bytes, int protection) {
  void* start = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw Fault("cannot reserve {} bytes of address space", bytes);
  bytes_ = {static_cast<std::byte*>(start), bytes};
}

Mapping::~Mapping() { munmap(bytes_.data(), bytes_.size()); }

Memory::Memory(std::string_view name, Bits first_address, Bits capacity)
    : name_(name),
      first_address_(first_address),
      capacity_(capacity),
      values_(capacity, PROT_READ | PROT_WRITE),
      states_(capacity, PROT_READ | PROT_WRITE) {}

void Memory::allocate(Bits address, Bits bytes) { set_state(address, bytes, kAllocated); }

void Memory::release(Bits address, Bits bytes) { set_state(address, bytes, kFree); }

void Memory::release_pages(Bits address, Bits bytes) {
  for (const Mapping* each : {&values_, &states_})
    madvise(each->data() + (address - first_address_), bytes, MADV_DONTNEED);
}

std::span<const std::byte> Memory::read(Bits address, Bits bytes) const {
  check(address, bytes, kWritten);
  return {values_.data() + (address - first_address_), bytes};
}

std::span<std::byte> Memory::write(Bits address, Bits bytes) {
  check(address, bytes, kAllocated);
  set_state(address, bytes, kWritten);
  return {values_.data() + (address - first_address_), bytes};
}

void Memory::set_state(Bits address, Bits bytes, State state) {
  if (address - first_address_ + bytes > capacity_) throw Fault("{} is too small", name_);
  std::memset(states_.data() + (address - first_address_), state, bytes);
}

void Memory::check(Bits address, Bits bytes, State needed) const {
  for (Bits index = 0; index < bytes; ++index) {
    if (!covers(address + index)) {
      throw Fault("{:#x} is {}, not an address in {}", address,
                  first_address_ != 0 && address != 0 ? "a host pointer" : "a stray pointer", name_);
    }
    const auto state = at<State>(states_, address + index - first_address_);
    if (state >= needed) continue;
    throw Fault("{} in {}: byte {} of {} at {:#x}",
                state == kFree ? "an access out of bounds" : "an unwritten byte is read", name_, index, bytes, address);
  }
}

}  // namespace berth::ptx
