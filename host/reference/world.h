#pragma once

#include "host/model/claim_binding.h"
#include "host/model/cluster.h"
#include "host/model/extensions.h"
#include "host/model/namespace_labels.h"
#include "host/model/port_set.h"

namespace berth::reference {

struct Resident {
  const Pod* pod;
  bool is_new = false;  ///< It was pending, and cannot be a victim.
};

/// A node and its pods.
struct Host {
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

class HostView final : public NodeView {
 public:
  explicit HostView(const Host& host) : NodeView(*host.node), host_(&host) {}

  std::int64_t held(Symbol resource) const override {
    return resource == names::kPods ? std::ssize(host_->residents) : host_->requested.get(resource);
  }

 private:
  const Host* host_;
};

using Hosts = std::vector<const Host*>;
using Scores = std::vector<std::int64_t>;

/// A cluster as model objects, with nothing encoded or indexed.
struct World {
  explicit World(const Cluster& from);

  /// Null for an unknown node, on which pods are invisible.
  Host* find(Symbol node);
  Hosts all_hosts() const;

  const Cluster* cluster;
  std::vector<Host> hosts;  ///< By name.
  NamespaceLabels namespaces;
  Bindings bindings;
  std::vector<std::int32_t> disruptions_allowed;  ///< For each of the cluster's budgets.
  std::vector<const Pod*> nominees;
};

}  // namespace berth::reference
