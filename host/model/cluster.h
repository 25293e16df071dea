// Everything that a scheduler knows of a cluster, after admission.
#pragma once

#include <vector>

#include "host/model/node.h"
#include "host/model/pod.h"
#include "host/rules/victims.h"

namespace berth {

struct Namespace {
  Symbol name;
  Labels labels;
};

struct Service {
  Symbol name_space;
  Symbol name;
  Labels selector;
};

/// A ReplicaSet, ReplicationController or StatefulSet, whose pods are spread by default.
struct Controller {
  Symbol name_space;
  Owner id;
  LabelSelector selector;
};

/// A PodGroup, of any dialect.
struct Gang {
  Symbol name_space;
  Symbol name;
  std::int32_t min_members = 0;
  Symbol topology_key;  ///< If set, the members must share a value of this label.

  bool asks_nothing() const { return min_members <= 1 && topology_key.empty(); }
  bool operator==(const Gang&) const = default;
};
using Gangs = absl::flat_hash_map<std::pair<Symbol, Symbol>, Gang>;

struct WorkloadScale {
  std::int32_t replicas;
  Owner owner;
};

struct Cluster {
  std::vector<NodePtr> nodes;
  std::vector<Pod> pods;  ///< In input order.
  std::vector<Namespace> namespaces;
  std::vector<Service> services;
  std::vector<Controller> controllers;
  std::vector<DisruptionBudget> budgets;
  Gangs gangs;
  std::shared_ptr<const Storage> storage = std::make_shared<Storage>();
  absl::flat_hash_map<std::pair<Symbol, Owner>, WorkloadScale> scales;  ///< Of the workloads in the input.

  /// The pending pods by priority, then creation time, then input order.
  std::vector<const Pod*> queue() const;
};

}  // namespace berth
