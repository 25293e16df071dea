#pragma once

#include "host/control/admission.h"
#include "host/control/workload_index.h"

namespace berth::control {

/// As a DaemonSet ties a pod to its node.
std::shared_ptr<const PodSpec> pinned_to(Symbol node, PodSpec spec);
/// For a pod that names its node. Only that node's kubelet judges it.
std::shared_ptr<const PodSpec> bound_to(Symbol node, PodSpec spec);

/// Makes pods from workloads' templates, as their controllers and admission would.
class PodFactory {
 public:
  /// What sets one pod apart from its siblings.
  struct Identity {
    std::string name;
    std::optional<std::int64_t> index;  ///< A StatefulSet's ordinal, or an indexed Job's index.
    Symbol node;                        ///< A DaemonSet's.
    const Pod* forerunner = nullptr;    ///< The pod of that name which it replaces.
  };

  PodFactory(const Cluster& cluster, const WorkloadIndex& index)
      : cluster_(cluster), index_(index), admission_(cluster) {}

  /// `revision` has the template: a ReplicaSet, say, and not its Deployment.
  Pod make(const Workload& revision, Identity identity);
  /// From the pod's own template, for want of its controller's.
  Pod make_again(const Pod& forerunner) const;

  /// Why admission refuses its pods, as "FIELD: PROBLEM". Empty if it does not.
  const std::string& objection_to(const Workload& revision) { return prototype_of(revision).objection; }
  const Admission& admission() const { return admission_; }

 private:
  struct Prototype {
    PodTemplate unadmitted;
    TemplatePtr admitted;  ///< With a refusal, if there is an objection.
    std::string objection;
  };

  const Prototype& prototype_of(const Workload& revision);
  std::shared_ptr<const PodSpec> spec_of(const Workload& revision, const Pod* example) const;

  const Cluster& cluster_;
  const WorkloadIndex& index_;
  Admission admission_;
  absl::flat_hash_map<const Workload*, Prototype> prototypes_;
};

}  // namespace berth::control
