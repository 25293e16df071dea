#pragma once

#include "host/model/cluster.h"
#include "host/model/namespace_labels.h"
#include "host/rules/claim_binding.h"
#include "host/rules/devices/claim_ledger.h"
#include "host/rules/extensions.h"
#include "host/rules/port_set.h"

namespace berth::reference {

struct Resident {
  const Pod* pod;
  bool is_new = false;  ///< It was pending, and cannot be a victim.
};

/// A node and its pods.
struct NodeInfo {
  NodePtr node;
  std::vector<Resident> residents;
  SymbolMap<std::int64_t> requested;
  SymbolMap<std::int64_t> requested_nonzero;
  PortSet ports;
  NodeVolumes volumes;

  void add(Resident resident, const Storage& storage);
  void remove(const Pod& pod, const Storage& storage);

  std::int64_t allocatable(Symbol resource) const { return node->allocatable.get(resource).amount(resource); }
  const Symbol* label(Symbol key) const { return node->labels.find(key); }

 private:
  void count(const Pod& pod, int pods, const Storage& storage);
};

class NodeInfoView final : public NodeView {
 public:
  explicit NodeInfoView(const NodeInfo& node_info) : NodeView(*node_info.node), node_info_(&node_info) {}

  std::int64_t held(Symbol resource) const override {
    return resource == names::kPods ? std::ssize(node_info_->residents) : node_info_->requested.get(resource);
  }

 private:
  const NodeInfo* node_info_;
};

using NodeInfos = std::vector<const NodeInfo*>;
using Scores = std::vector<std::int64_t>;

/// A cluster as model objects, with nothing encoded or indexed.
struct Snapshot {
  explicit Snapshot(const Cluster& from);

  /// Null for an unknown node, on which pods are invisible.
  NodeInfo* find(Symbol node);
  NodeInfos all_node_infos() const;
  std::vector<GangMember> members_of(const Gang& gang) const;

  const Cluster* cluster;
  std::vector<NodeInfo> node_infos;  ///< By name.
  NamespaceLabels namespaces;
  VolumeClaimBindings bindings;
  ClaimLedger claims;
  std::vector<std::int32_t> disruptions_allowed;  ///< For each of the cluster's budgets.
  std::vector<const Pod*> nominees;
};

}  // namespace berth::reference
