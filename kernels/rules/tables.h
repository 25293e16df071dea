// The flat views that rules read. They own nothing, and point to host or to device memory.
#pragma once

#include "kernels/rules/key.h"
#include "kernels/rules/portable.h"

namespace berth {

using ResourceId = std::int32_t;
inline constexpr ResourceId kCpu = 0;
inline constexpr ResourceId kMemory = 1;
inline constexpr ResourceId kPods = 2;

using Column = std::int32_t;
inline constexpr Column kTieBreakColumn = 0;

/// What is free of cpu or memory when pods that request none count as requesting a little.
BERTH_RULE constexpr Column nonzero_free_column(ResourceId resource) { return 1 + resource; }
BERTH_RULE constexpr Column allocatable_column(ResourceId resource) { return 3 + 2 * resource; }
/// Negative on an overcommitted node.
BERTH_RULE constexpr Column free_column(ResourceId resource) { return 4 + 2 * resource; }
BERTH_RULE constexpr ResourceId resource_of(Column allocatable_or_free) { return (allocatable_or_free - 3) / 2; }

/// A set of nodes, such as those with one label. Only the tiles that it reaches are stored.
using SetId = std::int32_t;
struct SetSpan {
  std::int32_t first_word = 0;
  std::int32_t word_count = 0;
  std::int64_t offset = 0;
};

/// One step of a mask expression: see masks.h.
using Instruction = std::uint32_t;

/// An amount that a pod wants, and the column that it is taken from.
struct Ask {
  std::int64_t amount;
  std::int16_t allocatable;
  std::int16_t free;
  std::int32_t weight;
};

BERTH_RULE Ask make_ask(ResourceId resource, Column free, std::int64_t amount, std::int32_t weight) {
  return {amount, static_cast<std::int16_t>(allocatable_column(resource)), static_cast<std::int16_t>(free), weight};
}

/// Nodes for which the expression holds gain `weight` in one plugin's raw score.
struct Preference {
  Range expression;
  std::int64_t weight;
};

enum class Strategy : std::int32_t { kLeastAllocated, kMostAllocated, kRequestedToCapacityRatio };

struct CurvePoint {
  std::int32_t utilization;
  std::int32_t score;  ///< From 0 to kMaxNodeScore.
};

/// A profile's node-local scoring. A plugin that is off has weight 0.
struct Scoring {
  Strategy strategy;
  Range curve;
  std::int32_t fit_weight;
  std::int32_t balance_weight;
  std::int32_t taint_weight;
  std::int32_t affinity_weight;
  std::int32_t image_weight;
  bool scores_balance_change;
  Key tie_mask;
};

/// Vector lanes hold whole numbers in doubles, which is exact while 100 times this is below 2^53.
inline constexpr std::int64_t kMaxVectorAmount = std::int64_t{1} << 46;

/// All that a pod asks of a node, leaving aside the other pods' labels. Pods that the node-local
/// rules cannot tell apart share one.
using ShapeId = std::int32_t;
struct Shape {
  Range eligible;  ///< An expression: cordons, taints and node affinity.

  // Asks, adjacent and in this order.
  Range fit;
  Range scored;
  Range balanced;

  // Preferences, adjacent and in this order.
  Range taints;
  Range affinity;
  Range images;

  std::int32_t scoring;
  std::int32_t containers;
  bool needs_integers;  ///< A node has more than kMaxVectorAmount of a scored resource.
  /// Its fit starts with pods, cpu and memory; it is scored and balanced on cpu and memory alone, and
  /// not by a curve. Most shapes are plain, and the CPU has a quicker way for them.
  bool is_plain;

  /// A matched shape has a mask of its eligible nodes, then one for each preference.
  BERTH_RULE std::int32_t mask_count() const { return 1 + images.end - taints.begin; }
  BERTH_RULE std::int32_t mask_index(std::int32_t preference) const { return 1 + preference - taints.begin; }
};

struct Tables {
  std::int32_t word_count = 0;
  std::int64_t column_stride = 0;
  std::span<const std::int64_t> columns;
  /// For bounds only: the columns as floats, with allocatable amounts inverted and rough tie-breaks.
  std::span<const float> rough_columns;
  std::span<const SetSpan> sets;
  std::span<const Word> set_words;  ///< The first tile is all zeros.

  std::span<const Shape> shapes;
  std::span<const Instruction> code;
  std::span<const Ask> asks;
  std::span<const Preference> preferences;
  std::span<const Scoring> scorings;
  std::span<const CurvePoint> curves;

  BERTH_RULE std::int32_t padded_nodes() const { return word_count * kWordBits; }
  BERTH_RULE const std::int64_t* column(Column index) const { return columns.data() + index * column_stride; }

  BERTH_RULE const float* rough_column(Column index) const { return rough_columns.data() + index * column_stride; }

  /// Mask `index` of masks that lie one after another.
  template <class W>
  BERTH_RULE W* mask(W* masks, std::int32_t index) const {
    return masks + std::int64_t{index} * word_count;
  }
};

}  // namespace berth
