#include "cpu_fallback/entry_points.h"
#include "cpu_fallback/vector_lanes.h"

namespace berth {
namespace {

/// Vectors of 16 bytes, which every 64-bit processor has.
struct AnyIsa {
  using Int = std::int64_t __attribute__((vector_size(16)));

  static unsigned bits_of(Int mask) { return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2)); }
};

/// Scores one node at a time, in integers, so it serves any amount.
struct PortableTarget {
  static constexpr int kWidth = 1;
  using Adjacent = OneNode;
  using Tile = TileWords<AnyIsa>;
  using Floats = float __attribute__((vector_size(16)));
  using Rough = RoughMath<Floats>;

  static OneNode listed(const NodeId* nodes) { return OneNode(*nodes); }
  static unsigned bits_of(bool mask) { return mask ? 1 : 0; }
  static unsigned bits_of_floats(auto mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
};

}  // namespace

const KernelSet& portable_kernels() { return EntryPoints<PortableTarget>::kSet; }

}  // namespace berth
