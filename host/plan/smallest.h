#pragma once

#include <algorithm>
#include <cstdint>

namespace berth::plan {

/// A number above `too_small` and up to `enough` that suffices, where the one below it does not.
template <class Suffices>
std::int64_t smallest_between(std::int64_t too_small, std::int64_t enough, const Suffices& suffices) {
  while (too_small + 1 < enough) {
    const std::int64_t middle = (too_small + enough) / 2;
    (suffices(middle) ? enough : too_small) = middle;
  }
  return enough;
}

}  // namespace berth::plan
