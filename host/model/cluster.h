// Everything that a scheduler knows of a cluster, after admission.
#pragma once

#include <vector>

#include "host/model/admission_policy.h"
#include "host/model/disruption_budget.h"
#include "host/model/gang.h"
#include "host/model/node.h"
#include "host/model/pod.h"
#include "host/model/queues.h"
#include "host/model/workload.h"

namespace berth {

struct Namespace {
  Symbol name;
  Labels labels;
  Labels node_selector;             ///< Admission adds it to every pod.
  bool limits_daemon_sets = false;  ///< On OpenShift, their controller heeds it too.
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
  std::vector<DisruptionBudget> budgets;
  Gangs gangs;
  std::shared_ptr<const Storage> storage = std::make_shared<Storage>();
  std::shared_ptr<const Devices> devices = std::make_shared<Devices>();
  ResourceClaims resource_claims;
  std::vector<Workload> workloads;
  AdmissionPolicy admission;
  std::shared_ptr<const Queues> queues = std::make_shared<Queues>();

  std::uint64_t shuffle = 0;  ///< The seed for sort_queue().

  /// The pending pods, as sort_queue() orders them.
  std::vector<const Pod*> queue() const { return queue(shuffle); }
  std::vector<const Pod*> queue(std::uint64_t seed) const;
};

/// By priority, and then by creation time. Pods that are otherwise equal keep their order. With a seed other than 0,
/// the workloads of one priority come in an order that depends on it and on their names alone.
void sort_queue(std::vector<const Pod*>& pods, std::uint64_t seed);

/// Equal for the pods of a gang, and otherwise for those of a controller.
std::uint64_t hash_workload(const Pod& pod);
/// Lower turns go first. Two hashes never get the same.
std::uint64_t turn_of_workload(std::uint64_t hash, std::uint64_t seed);

}  // namespace berth
