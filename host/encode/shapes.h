#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/encode/expressions.h"
#include "host/encode/ids.h"
#include "host/encode/pod_requests.h"
#include "host/model/profile.h"

namespace berth {

/// What the host knows of a shape besides what kernels read.
struct ShapeNotes {
  /// The parts of Shape::eligible after the first, which is "the node is present".
  enum Stage : std::uint8_t { kNamed, kCordon, kTaints, kEnforcedAffinity, kOwnAffinity, kStageCount };

  std::array<std::int32_t, kStageCount + 1> stage_starts{};
  NodeId pinned_to = kNoNode;  ///< No other node is eligible, so nothing need be scored.

  Range stage(Stage which) const { return {stage_starts[which], stage_starts[which + 1]}; }
};

/// Turns pod specs into shapes, against the nodes as they are. Equal shapes are stored once.
class ShapeTable {
 public:
  ShapeTable(NodeTable& nodes, NodeIndex& index, const SchedulerConfig& config);

  void reserve(std::size_t shapes);
  ShapeId add(const PodSpec& spec, const PodRequests& requests);
  /// An expression that is no part of a shape.
  Range add_expression(const Code& expression);

  const Shape& shape(ShapeId id) const { return shapes_[id]; }
  const ShapeNotes& notes(ShapeId id) const { return notes_[id]; }
  void fill(Tables& tables) const;

 private:
  ShapeNotes write_filters(const PodSpec& spec, const Profile& profile);
  void write_preferences(const PodSpec& spec, const Profile& profile, Shape& shape);
  void write_fit(const PodRequests& requests, const Profile& profile);
  void write_scored(const PodRequests& requests, RequestUse use, std::span<const WeightedResource> resources,
                    Shape& shape);
  bool is_plain(const Shape& shape) const;

  Range code_of(ShapeId id) const;
  std::size_t hash(ShapeId id) const;
  bool equal(ShapeId a, ShapeId b) const;

  NodeTable& nodes_;
  NodeIndex& index_;
  const SchedulerConfig& config_;

  AlignedVector<Shape> shapes_;
  AlignedVector<ShapeNotes> notes_;
  AlignedVector<Instruction> code_;
  AlignedVector<Ask> asks_;
  AlignedVector<Preference> preferences_;
  std::vector<Scoring> scorings_;
  std::vector<CurvePoint> curves_;
  HashIndex shape_ids_;
  absl::flat_hash_map<Code, Range> expressions_;
};

}  // namespace berth
