#pragma once

#include "host/rules/gang.h"
#include "host/solver/reserve_context.h"

namespace berth {

/// The room for one shape in each domain of one label. It follows the journal while gangs of that shape go on coming.
class GangDomains {
 public:
  GangDomains(const ReserveContext& context, ClusterState& state) : context_(context), state_(state) {}

  /// As GangTarget's. The others are for the last domains that were listed.
  std::vector<GangDomain> list(Symbol key, ShapeId shape);
  std::int64_t most_that_fit(const AttemptLimits& limits, std::int32_t priority);
  std::span<const Word> mask_of(const GangDomain& domain);

 private:
  struct Sums {
    std::int64_t room = 0;
    std::int64_t whole_pods = 0;
  };

  void list_domains(Symbol key);
  void start(ShapeId shape);
  void measure(NodeId node);
  template <class FreeOf>
  std::int64_t room_on(NodeId node, const FreeOf& free_of) const;

  const ReserveContext& context_;
  ClusterState& state_;
  Symbol key_;
  const Topology* topology_ = nullptr;
  std::vector<GangDomain> domains_;
  ShapeId shape_ = -1;
  JournalCursor cursor_;
  AlignedVector<Word> open_;  ///< By cordons, taints and the pod's own node affinity.
  std::vector<std::int64_t> room_by_node_;
  std::vector<Sums> sums_;
  std::vector<Word> mask_;
};

}  // namespace berth
