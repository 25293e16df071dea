#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>

#include "kernels/rules/portable.h"

namespace berth {

/// Finds values that are numbered and stored elsewhere, without keeping a copy of them.
class HashIndex {
 public:
  /// The id of the value that `equals(id)`, or else `new_id`, which is then recorded.
  template <class Equals>
  std::int32_t find_or_add(std::size_t hash, std::int32_t new_id, const Equals& equals) {
    for (;; ++hash) {
      const auto [entry, is_new] = ids_.try_emplace(hash, new_id);
      if (is_new || equals(entry->second)) return entry->second;
    }
  }

  void reserve(std::size_t values) { ids_.reserve(values); }

 private:
  absl::flat_hash_map<std::size_t, std::int32_t> ids_;
};

/// A container's size as the 32-bit id of its next element.
template <class Container>
std::int32_t next_id(const Container& container) {
  return static_cast<std::int32_t>(container.size());
}

/// The range that `write` appends to the pool.
template <class Pool, class Write>
Range appended(const Pool& pool, const Write& write) {
  const std::int32_t begin = next_id(pool);
  write();
  return {begin, next_id(pool)};
}

/// The id of an unused element: one that was freed, as it was left, or else a new one.
template <class Container>
std::int32_t take_unused(Container& container, std::vector<std::int32_t>& freed) {
  if (freed.empty()) {
    container.emplace_back();
    return next_id(container) - 1;
  }
  const std::int32_t id = freed.back();
  freed.pop_back();
  return id;
}

}  // namespace berth
