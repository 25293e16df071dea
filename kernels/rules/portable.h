// The vocabulary that host and device code share.
#pragma once

#include <cstdint>
#include <span>

// Rules are always inlined, so a copy built for one instruction set never serves another.
#ifdef __CUDACC__
#define BERTH_RULE __host__ __device__ __forceinline__
#else
#define BERTH_RULE [[gnu::always_inline]] inline
#endif

// For a loop over cpu and memory whose body is too large for the compiler to unroll by itself.
#if defined(__CUDA_ARCH__)
#define BERTH_UNROLL_TWICE _Pragma("unroll")
#elif defined(__CUDACC__)
#define BERTH_UNROLL_TWICE
#else
#define BERTH_UNROLL_TWICE _Pragma("GCC unroll 2")
#endif

namespace berth {

/// A node's place in every column and mask.
using NodeId = std::int32_t;
inline constexpr NodeId kNoNode = -1;

/// A mask has one bit for each node.
using Word = std::uint64_t;
inline constexpr int kWordBits = 64;

/// Columns and masks are padded to whole tiles, so that no loop needs a remainder.
inline constexpr int kTileWords = 32;
inline constexpr int kTileNodes = kTileWords * kWordBits;

/// No CPU kernel judges more nodes at once.
inline constexpr int kWidestVector = 8;

inline constexpr std::int64_t kMaxNodeScore = 100;

/// A run of a pool. Unlike a pointer, it means the same on the host and on the device.
struct Range {
  std::int32_t begin = 0;
  std::int32_t end = 0;

  BERTH_RULE constexpr std::int32_t size() const { return end - begin; }
  BERTH_RULE constexpr bool empty() const { return begin == end; }
};

template <class T>
BERTH_RULE std::span<T> slice(std::span<T> pool, Range range) {
  return {pool.data() + range.begin, static_cast<std::size_t>(range.size())};
}

BERTH_RULE std::uint32_t word_of(NodeId node) { return static_cast<std::uint32_t>(node) / kWordBits; }

BERTH_RULE Word bit_of(NodeId node) { return Word{1} << (static_cast<std::uint32_t>(node) % kWordBits); }

BERTH_RULE bool contains(const Word* mask, NodeId node) { return (mask[word_of(node)] & bit_of(node)) != 0; }

}  // namespace berth
