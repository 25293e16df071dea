#pragma once

#include <variant>

#include "host/rules/messages.h"
#include "host/solver/attempt.h"
#include "host/solver/filters/diagnosis.h"
#include "host/solver/preemption/size_classes.h"
#include "host/solver/preemption/victim_index.h"

namespace berth {

/// DefaultPreemption, over every node.
class Preemptor {
 public:
  struct Choice {
    NodeId node;
    std::vector<PodId> victims;  ///< The members of a gang may be on other nodes.
  };

  Preemptor(const ReserveContext& context, ClusterState& state) : context_(context), state_(state) {}

  /// The diagnosis is of this attempt. It changes nothing.
  std::variant<Choice, NoPreemption> find_room(const Attempt& attempt, const Diagnosis& diagnosis);

 private:
  const PodInfo& info_of(const Pod& victim, const Node& node) const;
  void find_candidates(const Attempt& attempt, const Diagnosis& diagnosis);
  NodeCost search_by_resources(const Attempt& attempt, const Diagnosis& diagnosis);
  NodeCost search_by_all_filters(const Attempt& attempt, const NodeCost& best) const;
  std::optional<Eviction> ask_extenders(const Attempt& attempt, std::span<const Word> resolvable) const;
  void explain_candidates(const Attempt& attempt, const Diagnosis& diagnosis, NoPreemption& why);
  NoPreemption explain(const Attempt& attempt, const Diagnosis& diagnosis);

  const ReserveContext& context_;
  ClusterState& state_;
  VictimIndex* index_ = nullptr;  ///< Null until some pod may have victims.
  std::optional<SizeClasses> size_classes_;
  AlignedVector<Word> candidates_;  ///< The nodes that have yet to be judged.
  AlignedVector<Word> among_;
  AlignedVector<Word> found_;
};

}  // namespace berth
