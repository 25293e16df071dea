// Fit and scores. A thread judges one node at a time, and a warp neighbouring ones.
#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/launch.cuh"

namespace berth::gpu {

struct ShapeTask {
  ShapeId shape;
  std::int32_t first_mask;

  BERTH_RULE MatchedShape matched(const Tables& tables, const Word* masks) const {
    return {tables, tables.shapes[shape], tables.mask(masks, first_mask)};
  }
};

struct Greater {
  BERTH_RULE std::int64_t operator()(std::int64_t a, std::int64_t b) const { return greater(a, b); }
};

using BlockMaximum = cub::BlockReduce<std::int64_t, kBlockThreads>;

/// A raw score above its node, so that one maximum finds both.
struct Witnessed {
  static constexpr std::int64_t kNone = -1;

  BERTH_RULE static std::int64_t pack(std::int64_t raw, NodeId node) { return raw * kMaxNodes + node; }
  BERTH_RULE static std::int64_t raw(std::int64_t packed) { return packed == kNone ? 0 : packed / kMaxNodes; }
  BERTH_RULE static NodeId node(std::int64_t packed) {
    return packed == kNone ? kNoNode : static_cast<NodeId>(packed % kMaxNodes);
  }
};

/// A block for each shape.
static __global__ void __launch_bounds__(kBlockThreads)
    find_extremes(const __grid_constant__ Tables tables, const ShapeTask* tasks, const Word* masks,
                  WitnessedExtremes* extremes) {
  __shared__ BlockMaximum::TempStorage storage;
  const MatchedShape matched = tasks[blockIdx.x].matched(tables, masks);
  std::int64_t taints = Witnessed::kNone;
  std::int64_t affinity = Witnessed::kNone;
  for (auto node = static_cast<NodeId>(threadIdx.x); node < tables.padded_nodes(); node += kBlockThreads) {
    const OneNode lane(node);
    if (!lane.test(matched.eligible()) || !fits(lane, tables, matched.shape)) continue;
    taints = greater(taints, Witnessed::pack(matched.raw_score(lane, matched.shape.taints), node));
    affinity = greater(affinity, Witnessed::pack(matched.raw_score(lane, matched.shape.affinity), node));
  }
  taints = BlockMaximum(storage).Reduce(taints, Greater{});
  __syncthreads();  // The storage is used again.
  affinity = BlockMaximum(storage).Reduce(affinity, Greater{});
  if (threadIdx.x == 0) {
    extremes[blockIdx.x] = {
        {Witnessed::raw(taints), Witnessed::raw(affinity)}, Witnessed::node(taints), Witnessed::node(affinity)};
  }
}

/// Ineligible nodes lie together, so whole warps pass over the arithmetic.
BERTH_RULE Key key_of(const MatchedShape& matched, const Extremes& extremes, NodeId node) {
  return contains(matched.eligible(), node) ? Scorer<AnyAsks>(matched, extremes).key(OneNode(node)) : kInfeasible;
}

/// The grid's x covers the shapes, and its y the nodes. Asked for no number of resident blocks, ptxas aims for four,
/// and spills.
static __global__ void __launch_bounds__(kBlockThreads, 3)
    score_rows(const __grid_constant__ Tables tables, const ShapeTask* tasks, const Word* masks,
               const WitnessedExtremes* extremes, Key* keys) {
  const auto node = static_cast<NodeId>(blockIdx.y * kBlockThreads + threadIdx.x);
  keys[std::size_t{blockIdx.x} * tables.padded_nodes() + node] =
      key_of(tasks[blockIdx.x].matched(tables, masks), extremes[blockIdx.x].values, node);
}

/// A block for each shape. Each thread keeps its two best keys and the block sorts them. The best
/// key that any thread dropped goes into the cutoff, which keeps the list truthful.
static __global__ void __launch_bounds__(kBlockThreads)
    select_shortlists(const __grid_constant__ Tables tables, const ShapeTask* tasks, const Word* masks,
                      const WitnessedExtremes* extremes, Shortlist* shortlists) {
  constexpr int kKept = 2;
  using Sort = cub::BlockRadixSort<Key, kBlockThreads, kKept>;
  __shared__ Sort::TempStorage sort_storage;
  __shared__ BlockMaximum::TempStorage maximum_storage;

  const MatchedShape matched = tasks[blockIdx.x].matched(tables, masks);
  const Extremes normalisers = extremes[blockIdx.x].values;
  Key kept[kKept] = {};  // NOLINT(modernize-avoid-c-arrays): CUB takes an array
  Key dropped = kInfeasible;
  for (auto node = static_cast<NodeId>(threadIdx.x); node < tables.padded_nodes(); node += kBlockThreads) {
    Key key = key_of(matched, normalisers, node);
    for (Key& holder : kept) {
      const Key loser = lesser(holder, key);
      holder = greater(holder, key);
      key = loser;
    }
    dropped = greater(dropped, key);
  }

  // Thread t then holds the t-th best key first.
  Sort(sort_storage).SortDescendingBlockedToStriped(kept);
  Shortlist& list = shortlists[blockIdx.x];
  const bool is_listed = threadIdx.x < kShortlistCapacity;
  if (is_listed) list.keys[threadIdx.x] = kept[0];
  const int size = __syncthreads_count(is_listed && kept[0] != kInfeasible ? 1 : 0);
  const Key cutoff = BlockMaximum(maximum_storage).Reduce(is_listed ? dropped : greater(dropped, kept[0]), Greater{});
  if (threadIdx.x == 0) {
    list.extremes = extremes[blockIdx.x];
    list.cutoff = cutoff;
    list.size = size;
  }
}

}  // namespace berth::gpu
