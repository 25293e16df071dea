#pragma once

#include "host/solver/shortages.h"

namespace berth {

/// Works out why a pod fits nowhere, by running its filters over masks in the profile's order.
class Diagnosis {
 public:
  explicit Diagnosis(const ReserveContext& context);

  /// `counts` is null for the empty plan.
  FailurePtr explain(const Entrant& entrant, const PodTemplate& pod, const TopologyCounts* counts);

  /// The answer for a like pod, if nothing has been placed since. Otherwise null.
  FailurePtr recall(const Entrant& entrant, const PodTemplate& pod) const;

 private:
  using Question = std::tuple<ShapeId, PlanId, std::int32_t, bool>;

  void filter(Plugin plugin, const Entrant& entrant, const TopologyCounts* counts);
  void filter_by_expression(Range expression, Reason reason);
  void filter_by_resources(const Shape& shape);
  void filter_by_counts(const TopologyCounts* counts, Channel::Role first, Channel::Role last);
  std::int32_t count_with_victims(std::int32_t priority) const;

  const ReserveContext& context_;
  Shortages shortages_;
  absl::flat_hash_map<Question, FailurePtr> answers_;
  std::size_t answered_at_ = 0;  ///< The journal's size then.

  Rejections rejections_;
  AlignedVector<Word> remaining_;   ///< No filter has rejected these yet.
  AlignedVector<Word> resolvable_;  ///< Rejected, but evictions could help.
  AlignedVector<Word> found_;
  AlignedVector<Word> short_of_any_;
  AlignedVector<Word> too_small_;
};

}  // namespace berth
