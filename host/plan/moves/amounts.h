// Resources as plain vectors, with which a search chooses what to try. Only a trial decides what fits.
#pragma once

#include <absl/container/node_hash_map.h>

#include <valarray>

#include "host/encode/cluster_state.h"

namespace berth::plan {

using Amounts = std::valarray<double>;

/// Numbers the resources that the cluster's nodes offer.
class AmountTable {
 public:
  explicit AmountTable(const Cluster& cluster);

  Symbol resource(std::size_t index) const { return resources_[index]; }
  Amounts none() const { return Amounts(resources_.size()); }
  /// With its place among the node's pods.
  const Amounts& requests(const Pod& pod);
  Amounts allocatable(const Node& node) const;
  /// Below 0 where the node is overcommitted.
  Amounts free(const Node& node, const ClusterState& state);
  /// The amounts as one number, in which a resource weighs more as less of it is left in the cluster.
  double weight(const Amounts& amounts) const { return (amounts * prices_).sum(); }

 private:
  std::vector<Symbol> resources_;
  Amounts prices_;
  absl::node_hash_map<std::shared_ptr<const PodSpec>, Amounts> requests_;
};

inline Amounts at_least_zero(const Amounts& amounts) {
  return amounts.apply([](double each) { return std::max(each, 0.0); });
}

/// Whether there is room for each amount that is wanted at all.
inline bool covers(const Amounts& room, const Amounts& wanted) { return !(wanted > room && wanted > 0.0).max(); }

/// Whether the node's labels, taints and cordon let the pod in.
bool admits(const Node& node, const Pod& pod);

}  // namespace berth::plan
