#pragma once

#include "host/encode/pods/topology_rules.h"
#include "host/model/decision.h"
#include "host/solver/filters/cycle_states.h"

namespace berth {

/// A pending pod's template, encoded.
struct EncodedPod {
  FailurePtr refusal;  ///< If set, the pod is not tried.
  bool asks_about_others = false;
  /// Its gang, a host filter, a nominee, a custom plugin or an extender has a say in where it goes.
  bool needs_host_filters = false;
  ShapeId shape = 0;
  TopologyRulesId rules = kNoTopologyRules;
  /// Pods of one kind would go to the same node. Pinned pods of one rule set count as a kind too.
  std::int32_t kind = 0;
  Footprint footprint;
  std::unique_ptr<CycleStates> filter_states;  ///< Null if no host filter applies.

  /// A gang's domains are measured by its first member, tried or not.
  bool has_shape() const { return !refusal || footprint.is_gang_member; }
};

/// The pods of one call to the solver, in terms of the cluster as it is. It holds while only pods
/// come and go.
class EncodedQueue {
 public:
  struct Options {
    std::int32_t bystanders;  ///< So many pods, at the end, are encoded but lie beyond size().
    bool all_need_host_filters;
  };

  EncodedQueue(std::span<const Pod* const> pods, ClusterState& state, const SchedulerConfig& config,
               Options options = {});

  std::int32_t size() const { return next_id(pod_at_) - options_.bystanders; }
  const EncodedPod& operator[](std::int32_t position) const { return pods_[pod_at_[position]]; }
  /// The positions of the pods that have a nominated node.
  std::span<const std::int32_t> nominated() const { return nominated_; }
  std::int32_t kind_count() const { return kind_count_; }

  const Tables& tables() const { return tables_; }
  const ShapeNotes& notes(ShapeId shape) const { return shapes_.notes(shape); }
  const TopologyRules& rules(TopologyRulesId rules) const { return rules_[rules]; }

 private:
  struct Drafts;

  std::vector<const Pod*> find_examples(std::span<const Pod* const> pods);
  Drafts draft(std::span<const Pod* const> examples, Range range, NodeLookup& nodes, ClusterState& state,
               const SchedulerConfig& config);
  void encode_shapes(std::span<const Pod* const> examples, ClusterState& state, const SchedulerConfig& config);
  void encode_topology_rules(std::span<const Pod* const> examples, const PodCounters& counters);

  Options options_;
  ShapeTable shapes_;
  TopologyRulesTable rules_;
  AlignedVector<EncodedPod> pods_;
  std::vector<std::int32_t> pod_at_;
  std::vector<std::int32_t> nominated_;
  std::int64_t top_nominee_priority_ = INT64_MIN;
  std::int32_t kind_count_ = 0;
  Tables tables_;
};

}  // namespace berth
