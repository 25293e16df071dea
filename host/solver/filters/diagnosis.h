#pragma once

#include "host/solver/attempt.h"
#include "host/solver/filters/shortages.h"

namespace berth {

/// Works out why a pod fits nowhere, by running its filters over masks in the profile's order.
class Diagnosis {
 public:
  Diagnosis(const ReserveContext& context, ClusterState& state);

  void examine(const Attempt& attempt);

  const Rejections& rejections() const { return rejections_; }
  /// The nodes where evictions could help.
  std::span<const Word> resolvable() const { return resolvable_; }
  /// The nodes that NodeResourcesFit was the first to reject, with no nominee to blame.
  std::span<const Word> short_of_resources() const { return short_of_resources_; }

 private:
  void filter(Plugin plugin, const Attempt& attempt);
  void reject(NodeId node, const Objections& objections);
  void reject_found(Reason reason);
  void filter_by_expression(Range expression, Reason reason);
  void filter_by_each_taint(const Attempt& attempt);
  void filter_by_nominees(const Attempt& attempt);
  std::int32_t find_short(Column column, std::int64_t amount, std::span<const Word> among);
  void filter_by_resources(const Shape& shape, Rules rules);
  void filter_by_counts(const TopologyCounts& counts, Plugin plugin);
  void filter_on_host(const Attempt& attempt, Plugin plugin);
  void drop_rejected();

  const ReserveContext& context_;
  ColumnShortages& shortages_;
  Rejections rejections_;
  AlignedVector<Word> remaining_;  ///< No filter has rejected these yet.
  AlignedVector<Word> resolvable_;
  AlignedVector<Word> short_of_resources_;
  AlignedVector<Word> found_;
  AlignedVector<Word> rejected_;  ///< By the plugin in hand, for any of its reasons.
  AlignedVector<Word> hopeless_;  ///< Those of them where evictions could not help.
};

}  // namespace berth
