// What the claim controller and the drivers do about devices, outside a solve.
#pragma once

#include <span>

#include "host/model/cluster.h"

namespace berth::control {

/// Notes what keeps berth from knowing which devices a new claim may have: see Devices.
void note_device_gaps(Cluster& cluster);

/// Gives each pod and workload an entry for every extended resource that it requests and a class serves, and leaves
/// those resources to the classes on the nodes that lack them. `others` are pods that are not in the cluster.
void serve_extended_resources(Cluster& cluster, std::span<Pod> others);

/// Frees the claims of pods that are leaving their nodes.
void release_claims(std::span<const Pod* const> pods, Cluster& cluster);
/// Likewise, for pods that are then to be scheduled afresh.
void unbind_claims(std::span<Pod* const> pods, Cluster& cluster);

/// Takes in the slices of a file that describes a node to copy. They reach no node until it has been copied. If the
/// cluster has a node of that name, that node's own slices are copied.
void adopt_slices(const Cluster& model, Cluster& cluster);

/// Gives a node that copies another the same devices.
class SliceCopier {
 public:
  SliceCopier(Symbol like, const Cluster& cluster);
  void add(Node& node, Devices& devices) const;

 private:
  std::vector<SlicePtr> slices_;
  std::vector<Symbol> served_resources_;
};

}  // namespace berth::control
