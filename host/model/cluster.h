// Everything that a scheduler knows of a cluster, after admission.
#pragma once

#include <vector>

#include "host/model/node.h"
#include "host/model/pod.h"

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

struct Cluster {
  std::vector<NodePtr> nodes;
  std::vector<Pod> pods;  ///< In input order.
  std::vector<Namespace> namespaces;
  std::vector<Service> services;
  std::vector<Controller> controllers;

  /// The pending pods by priority, then creation time, then input order.
  std::vector<const Pod*> queue() const;
};

}  // namespace berth
