#pragma once

#include <vector>

#include "host/model/cluster.h"
#include "host/model/namespace_labels.h"

namespace berth::reference {

struct Resident {
  TemplatePtr pod;
  bool terminating;
};

/// A node and its pods.
struct Host {
  NodePtr node;
  std::vector<Resident> residents;
  SymbolMap<std::int64_t> requested;
  SymbolMap<std::int64_t> requested_nonzero;

  std::int64_t allocatable(Symbol resource) const { return node->allocatable.get(resource).amount(resource); }
  const Symbol* label(Symbol key) const { return node->labels.find(key); }
};

using Hosts = std::vector<const Host*>;
using Scores = std::vector<std::int64_t>;

/// A cluster as model objects, with nothing encoded or indexed.
struct World {
  explicit World(const Cluster& cluster);

  /// A pod on an unknown node is invisible.
  void add(const Pod& pod, Symbol node);

  std::vector<Host> hosts;  ///< By name.
  NamespaceLabels namespaces;
  std::vector<Service> services;
  std::vector<Controller> controllers;
};

}  // namespace berth::reference
