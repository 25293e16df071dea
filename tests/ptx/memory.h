#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "tests/ptx/lanes.h"

namespace berth::ptx {

/// Address space that reads as zero, and takes memory only where it is written.
class Mapping {
 public:
  Mapping(std::size_t bytes, int protection);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::byte* data() const { return bytes_.data(); }

 private:
  std::span<std::byte> bytes_;
};

/// One of the device's address spaces. It knows of each byte whether it is allocated and whether it has been
/// written, and throws Fault on an access that is wrong by either.
class Memory {
 public:
  Memory(std::string_view name, Bits first_address, Bits capacity);

  bool covers(Bits address) const { return address - first_address_ < capacity_; }

  /// The bytes count as unwritten afterwards.
  void allocate(Bits address, Bits bytes);
  void release(Bits address, Bits bytes);
  /// Faster for a large range, which must begin at a page and be alone in its last.
  void release_pages(Bits address, Bits bytes);

  /// For copies, which may have any size and alignment.
  std::span<const std::byte> read(Bits address, Bits bytes) const;
  std::span<std::byte> write(Bits address, Bits bytes);

  /// The address must be aligned.
  template <class T>
  T load(Bits address) const {
    const Bits offset = address - first_address_;
    if (offset >= capacity_ || at<T>(states_, offset) != repeated<T>(kWritten)) check(address, sizeof(T), kWritten);
    return at<T>(values_, offset);
  }

  template <class T>
  void store(Bits address, T value) {
    const Bits offset = address - first_address_;
    if (offset >= capacity_ || (at<T>(states_, offset) & repeated<T>(kAllocated)) != repeated<T>(kAllocated))
      check(address, sizeof(T), kAllocated);
    std::memcpy(values_.data() + offset, &value, sizeof value);
    std::memset(states_.data() + offset, kWritten, sizeof value);
  }

 private:
  /// Each state has the bits of the one before.
  enum State : std::uint8_t { kFree = 0, kAllocated = 1, kWritten = 3 };

  template <class T>
  static constexpr T repeated(State state) {
    return static_cast<T>(0x0101010101010101U * state);
  }

  template <class T>
  static T at(const Mapping& mapping, Bits offset) {
    T value;
    std::memcpy(&value, mapping.data() + offset, sizeof value);
    return value;
  }

  void check(Bits address, Bits bytes, State needed) const;
  void set_state(Bits address, Bits bytes, State state);

  std::string_view name_;
  Bits first_address_;
  Bits capacity_;
  Mapping values_;
  Mapping states_;
};

}  // namespace berth::ptx
