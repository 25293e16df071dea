#pragma once

#include "host/encode/plans.h"
#include "host/model/decision.h"

namespace berth {

/// A pending pod's template, encoded.
struct Entrant {
  FailurePtr refusal;  ///< If set, the pod is not tried, and has only a footprint.
  bool asks_about_others = false;
  /// Its gang, its volumes, a nominee, a custom plugin or an extender has a say in where it goes.
  bool is_special = false;
  ShapeId shape = 0;
  PlanId plan = kEmptyPlan;
  /// Pods of one kind would go to the same node. Pinned pods of one plan count as a kind too.
  std::int32_t kind = 0;
  Footprint footprint;
};

/// The pods of one call to the solver, in terms of the cluster as it is. It holds while only pods
/// come and go.
class EncodedQueue {
 public:
  struct Options {
    std::int32_t bystanders;  ///< So many pods, at the end, are encoded but lie beyond size().
    bool all_are_special;
  };

  EncodedQueue(std::span<const Pod* const> pods, ClusterState& state, const SchedulerConfig& config,
               Options options = {});

  std::int32_t size() const { return next_id(entrant_at_) - options_.bystanders; }
  const Entrant& operator[](std::int32_t position) const { return entrants_[entrant_at_[position]]; }
  /// The positions of the pods that have a nominated node.
  std::span<const std::int32_t> nominated() const { return nominated_; }
  std::int32_t kind_count() const { return kind_count_; }

  const Tables& tables() const { return tables_; }
  const ShapeNotes& notes(ShapeId shape) const { return shapes_.notes(shape); }
  const Plan& plan(PlanId plan) const { return plans_[plan]; }

 private:
  struct Drafts;

  std::vector<const Pod*> find_examples(std::span<const Pod* const> pods);
  Drafts draft(std::span<const Pod* const> examples, Range range, NodeLookup& nodes, const Storage& storage,
               const SchedulerConfig& config);
  void encode_shapes(std::span<const Pod* const> examples, ClusterState& state, const SchedulerConfig& config);
  void encode_plans(std::span<const Pod* const> examples, const Census& census);

  Options options_;
  ShapeTable shapes_;
  PlanTable plans_;
  AlignedVector<Entrant> entrants_;
  std::vector<std::int32_t> entrant_at_;
  std::vector<std::int32_t> nominated_;
  std::int64_t top_nominee_priority_ = INT64_MIN;
  std::int32_t kind_count_ = 0;
  Tables tables_;
};

}  // namespace berth
