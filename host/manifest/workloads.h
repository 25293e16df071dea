// The pods that controllers would create.
#pragma once

#include "host/manifest/admission.h"
#include "host/manifest/inventory.h"
#include "host/manifest/problems.h"

namespace berth {

inline constexpr std::int64_t kMaxNewPods = 10'000'000;

struct Expansion {
  /// For each of the inventory's workloads, the pods that it lacks, admitted.
  std::vector<std::vector<Pod>> new_pods;
  std::vector<Controller> controllers;
  /// The owners of pods that a rollout replaces, as their workload was given again with another template.
  absl::flat_hash_set<std::pair<Symbol, Owner>> superseded;
  std::vector<std::string> warnings;
};

/// A StatefulSet's pod whose ordinal is out of range stands in for none that is missing.
bool is_out_of_range(const Pod& pod, const Workload& workload);
/// As a DaemonSet ties a pod to its node.
std::shared_ptr<const PodSpec> pinned_to(Symbol node, PodSpec spec);

Expansion expand_workloads(const Inventory& inventory, Admission& admission, Problems& problems);

}  // namespace berth
