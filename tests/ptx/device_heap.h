#pragma once

#include <map>

#include "tests/ptx/memory.h"

namespace berth::ptx {

/// The device's global memory. The host cannot touch its addresses, and none is given out twice.
class DeviceHeap {
 public:
  DeviceHeap();

  Memory& memory() { return memory_; }

  /// Null when the addresses have run out.
  void* allocate(std::size_t bytes);
  /// Returns the allocation's size.
  std::size_t release(void* pointer);

 private:
  Mapping addresses_;
  Memory memory_;
  std::size_t used_ = 0;
  std::map<void*, std::size_t> sizes_;
};

inline Bits address_of(const void* pointer) { return reinterpret_cast<Bits>(pointer); }

}  // namespace berth::ptx
