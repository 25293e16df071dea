#pragma once

#include <cstddef>

namespace berth {

inline void prefetch(const void* object, std::size_t bytes = 1) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(object) + offset);
}

}  // namespace berth
