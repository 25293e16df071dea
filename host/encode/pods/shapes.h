#pragma once

#include "host/encode/ids.h"
#include "host/encode/pods/expressions.h"
#include "host/model/decision.h"
#include "host/model/scheduler_config.h"

namespace berth {

/// What the host knows of a shape besides what kernels read.
struct ShapeNotes {
  /// The parts of Shape::eligible after the first, which is "the node is present".
  enum Stage : std::uint8_t {
    kNamed,
    kCordon,
    kTaints,
    kEnforcedAffinity,
    kOwnAffinity,
    kAdded,  ///< See AddedNodeRules.

    kStageCount
  };
  struct StageInfo {
    Stage stage;
    Plugin plugin;
    Reason reason;
  };
  static constexpr std::array<StageInfo, 4> kFilterStages{{
      {kCordon, Plugin::kNodeUnschedulable, Reason::kCordoned},
      {kTaints, Plugin::kTaintToleration, Reason::kTainted},
      {kEnforcedAffinity, Plugin::kNodeAffinity, Reason::kEnforcedAffinity},
      {kOwnAffinity, Plugin::kNodeAffinity, Reason::kNodeAffinity},

  }};

  std::array<std::int32_t, kStageCount + 1> stage_starts{};
  NodeId pinned_to = kNoNode;  ///< No other node is eligible, so nothing need be scored.

  Range stage(Stage which) const { return {stage_starts[which], stage_starts[which + 1]}; }
};

/// Shapes, and the pools that their ranges point into.
struct ShapePools {
  AlignedVector<Shape> shapes;
  AlignedVector<ShapeNotes> notes;
  Code code;
  AlignedVector<Ask> asks;
  AlignedVector<Preference> preferences;

  /// Room for typical shapes, which costs nothing until it is used.
  void reserve(std::size_t count);
  std::size_t hash(ShapeId id) const;
};

/// The shapes of one queue. Equal shapes are stored once.
class ShapeTable {
 public:
  explicit ShapeTable(const SchedulerConfig& config);

  void reserve(std::size_t shapes);
  ShapeId add(const ShapePools& drafts, ShapeId draft, std::size_t hash);
  /// An expression that is no part of a shape.
  Range add_expression(const Code& expression);

  const ShapeNotes& notes(ShapeId id) const { return pools_.notes[id]; }
  /// For each profile.
  std::span<const Scoring> scorings() const { return scorings_; }
  void fill(Tables& tables) const;

 private:
  ShapePools pools_;
  std::vector<Scoring> scorings_;
  std::vector<CurvePoint> curves_;
  HashIndex shape_ids_;
  absl::flat_hash_map<Code, Range> expressions_;
};

}  // namespace berth
