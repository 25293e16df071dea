// Unlike a library's hashes, these are the same in every run and on every machine.
#pragma once

#include <cstdint>
#include <string_view>

namespace berth {

/// SplitMix64's last step. No two values give the same.
inline std::uint64_t mix_bits(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

inline std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0) {
  for (const unsigned char each : text) hash = mix_bits(hash + each);
  return hash;
}

}  // namespace berth
