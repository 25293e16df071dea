// A replay is written once, for a `Warp`: 32 threads on a GPU (kernels/cuda/warp.cuh), and one thread with vector
// instructions on a CPU (cpu_fallback/warp.h). All lanes run the same code on the same values, and differ or write to
// memory only inside these operations. What one operation writes, the next one sees.
//
//   each(n, f), once(f)               call f(0) to f(n - 1) in any order, or f() one time
//   max(n, f), sum(n, f), or_of(n, f) combine f(0) to f(n - 1), which are never negative
//   find(n, f)                        the first number for which f holds, or n
//   ballot(n, f)                      a bit for each number below n <= 32 for which f holds
//   each_lane(mask, f)                call f(lane) for each lane in the mask
//   score_chunk(scorer, first, mask, keys)
//                                     return which of a chunk's nodes in the mask have room, and write their keys
//   best_key(keys, mask)              the greatest of a chunk's keys in the mask
//   greatest(keys, n)                 the greatest of n keys, where n is a multiple of kWidestVector
//
// Inside an operation, a lane may use these by itself:
//
//   best_key_alone(keys, mask), raise(bound, key), first_lane(mask), count_lanes(mask)
#pragma once

#include "kernels/replay/job.h"

#ifdef __CUDACC__
#define BERTH_WARP __device__ __forceinline__
#else
#define BERTH_WARP inline
#endif
