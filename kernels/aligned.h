#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace berth {

/// Starts arrays on a cache line, so that no vector load straddles two. Large ones get huge pages:
/// faulting in small ones costs more than filling them.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::size_t kCacheLine = 64;
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  AlignedAllocator() = default;
  template <class Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}

  static bool is_large(std::size_t count) { return count * sizeof(T) >= kHugePage; }
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{is_large(count) ? kHugePage : kCacheLine};
  }

  T* allocate(std::size_t count) {
    void* array = ::operator new(count * sizeof(T), alignment(count));
    if (is_large(count)) madvise(array, count * sizeof(T), MADV_HUGEPAGE);  // Only advice: it may fail.
    return static_cast<T*>(array);
  }
  void deallocate(T* array, std::size_t count) { ::operator delete(array, alignment(count)); }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace berth
