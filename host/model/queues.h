// Kueue's objects, reduced to what bears on admission.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <variant>

#include "host/model/workload.h"

namespace berth {

struct ResourceFlavor {
  Symbol name;
  Labels node_labels;
  std::vector<Taint> node_taints;
  std::vector<Toleration> tolerations;
};

/// Amounts are as Quantity::amount() gives them.
struct FlavorQuota {
  Symbol flavor;
  Symbol resource;
  std::int64_t nominal = 0;
  std::optional<std::int64_t> borrowing_limit;
  std::optional<std::int64_t> lending_limit;
};

/// A pod gets all of these resources in one of these flavors.
struct ResourceGroup {
  std::vector<Symbol> resources;
  std::vector<Symbol> flavors;
};

/// What a Cohort and a ClusterQueue both have.
struct QuotaSpec {
  Symbol name;
  Symbol cohort;
  double weight = 1;
  std::vector<ResourceGroup> groups;
  std::vector<FlavorQuota> quotas;
  Symbol unmodelled_field;
};

struct Cohort : QuotaSpec {};

enum class PreemptionPolicy : std::uint8_t { kNever, kLowerPriority, kLowerOrNewerEqualPriority, kAny };

struct FlavorFungibility {
  bool stops_at_borrowing = true;
  bool stops_at_preemption = false;
  bool prefers_preemption = false;
};

struct ClusterQueue : QuotaSpec {
  std::optional<LabelSelector> namespace_selector;
  bool is_strict = false;
  bool is_stopped = false;
  FlavorFungibility fungibility;
  PreemptionPolicy within_queue = PreemptionPolicy::kNever;
  PreemptionPolicy within_cohort = PreemptionPolicy::kNever;
  /// Under borrowWithinCohort, the highest priority that a workload which borrows may evict from another queue.
  std::optional<std::int32_t> borrower_evicts_up_to;

  bool preempts() const {
    return within_queue != PreemptionPolicy::kNever || within_cohort != PreemptionPolicy::kNever;
  }
};

struct LocalQueue {
  Symbol name_space;
  Symbol name;
  Symbol cluster_queue;
  bool is_stopped = false;
};

struct WorkloadPriorityClass {
  Symbol name;
  std::int32_t value = 0;
};

enum class FairStrategy : std::uint8_t { kLessThanOrEqualToFinalShare, kLessThanInitialShare };

/// Kueue's Configuration.
struct QueueSettings {
  std::vector<FairStrategy> fair_strategies;  ///< Empty without fair sharing.
  std::vector<std::string> excluded_prefixes;
  bool ignores_undeclared = false;  ///< Resources that a ClusterQueue does not cover.
  Symbol unmodelled_field;
  bool is_stated = false;
};

/// A namespace and an object in it. A lone pod has the kind kNone, and a group of Kueue's is kOther and "group/NAME".
using OwnerKey = std::pair<Symbol, Owner>;
inline Owner owner_of_pod_group(Symbol group) {
  return {OwnerKind::kOther, Symbol("group/" + std::string(group.text()))};
}

/// What Kueue has recorded of a workload that has not finished.
struct KueueWorkload {
  struct Usage {
    Symbol flavor;
    Symbol resource;
    std::int64_t amount;
  };

  OwnerKey owner;
  Submission submission;
  std::optional<std::int32_t> priority;
  std::int64_t created = kNeverCreated;
  bool is_active = true;
  std::vector<Workload> pod_sets;  ///< While it waits. They stand for an owner that is not in the input.

  Symbol cluster_queue;  ///< Empty until it has quota.
  std::vector<Usage> usage;
  std::int64_t admitted = kNeverCreated;
  bool is_evicted = false;
};

using QueueObject =
    std::variant<ResourceFlavor, Cohort, ClusterQueue, LocalQueue, WorkloadPriorityClass, QueueSettings, KueueWorkload>;

/// An object that makes pods, as the queues see it.
struct PodOwner {
  Submission submission;
  Owner owner;
  std::int64_t created = kNeverCreated;
  std::int32_t pods = 0;  ///< Those that a Job or a StatefulSet makes at once.
};

struct Queues {
  std::map<Symbol, ResourceFlavor> flavors;
  std::map<Symbol, Cohort> cohorts;
  std::map<Symbol, ClusterQueue> cluster_queues;
  absl::flat_hash_map<std::pair<Symbol, Symbol>, LocalQueue> local_queues;
  absl::flat_hash_map<Symbol, std::int32_t> priorities;
  QueueSettings settings;
  absl::flat_hash_map<OwnerKey, KueueWorkload> workloads;
  absl::flat_hash_map<OwnerKey, PodOwner> owners;

  bool are_enforced = false;
  bool backfill = false;

  /// Each replaces an earlier copy.
  void put(const QueueObject& object);
  void put(const Workload& workload);
};

}  // namespace berth
