#include "cpu_fallback/entry_points.h"
#include "cpu_fallback/vector_lanes.h"

namespace berth {
namespace {

struct PortableTarget {
  static constexpr int kWidth = 1;
  using Adjacent = OneNode;
  using Tile = TileWords<std::int64_t __attribute__((vector_size(16)))>;

  static OneNode listed(const NodeId* nodes) { return OneNode(*nodes); }
  static unsigned bits_of(bool mask) { return mask ? 1 : 0; }
};

}  // namespace

const KernelSet& portable_kernels() { return EntryPoints<PortableTarget>::kSet; }

}  // namespace berth
