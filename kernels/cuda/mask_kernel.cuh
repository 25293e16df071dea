#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/rules/lanes.h"
#include "kernels/rules/masks.h"

namespace berth::gpu {

/// The taint, cordon and affinity masks of a batch: a thread for each word of each expression.
/// Neighbouring threads run the same instructions on neighbouring words.
static __global__ void __launch_bounds__(kBlockThreads)
    evaluate_masks(const Tables tables, std::span<const Range> expressions, Word* masks) {
  const std::size_t index = std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
  const std::size_t expression = index / tables.word_count;
  if (expression >= expressions.size()) return;
  const auto word = static_cast<std::int32_t>(index % tables.word_count);
  masks[index] = evaluate<OneWord>(tables, expressions[expression], word).bits;
}

}  // namespace berth::gpu
