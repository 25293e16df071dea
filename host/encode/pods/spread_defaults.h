#pragma once

#include "host/encode/pods/selector_index.h"
#include "host/model/cluster.h"

namespace berth {

/// The Services and controllers that give a pod with no spread constraints its default selector.
class SpreadDefaults {
 public:
  /// Each returns what it replaces. An empty selector stands for an absent object.
  Labels set_service(const Service& service);
  LabelSelector set_controller(const Controller& controller);

  bool may_spread(const PodTemplate& pod) const { return pod.owner.kind != OwnerKind::kNone || !services_.empty(); }

  /// Empty if the pod is not spread.
  LabelSelector selector_for(const PodTemplate& pod);

 private:
  void index_services();

  absl::flat_hash_map<std::pair<Symbol, Symbol>, Labels> services_;
  absl::flat_hash_map<std::pair<Symbol, Owner>, LabelSelector> controllers_;

  std::optional<SelectorIndex> index_;  ///< Dropped when a Service changes, which is rare.
  std::vector<Labels> indexed_;
};

}  // namespace berth
