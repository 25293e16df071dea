// What the API server's admission plugins do to a pod that is being created.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/model/cluster.h"

namespace berth {

/// DefaultTolerationSeconds. It needs no other object, so it runs while the pod is decoded.
void add_default_tolerations(PodSpec& spec);

/// What the DaemonSet controller adds to its template.
void add_daemon_tolerations(PodSpec& spec);

/// Whether the pod tolerates the taint of an extended resource that it asks for, as ExtendedResourceToleration has it.
bool tolerates_own_extended_resource(const PodSpec& spec);

class Admission {
 public:
  /// It points into the cluster's policy and namespaces.
  explicit Admission(const Cluster& cluster);

  /// LimitRange, Priority, RuntimeClass, PodNodeSelector, ExtendedResourceToleration and label keys.
  /// Throws InputError, naming the field, if the API server would refuse the pod.
  void admit(PodTemplate& pod);
  /// Likewise. Pods that shared a template still do.
  void admit(TemplatePtr& pod);

  /// Null if the input does not have it.
  const Namespace* find_namespace(Symbol name) const {
    return namespaces_.contains(name) ? namespaces_.at(name) : nullptr;
  }

 private:
  using SpecPtr = std::shared_ptr<const PodSpec>;

  const PriorityClass* priority_class_of(const PodSpec& spec) const;
  void apply_runtime_class(PodSpec& spec) const;
  SpecPtr admit_spec(const SpecPtr& spec, Symbol name_space);

  absl::flat_hash_map<Symbol, PriorityClass> priority_classes_;
  std::optional<PriorityClass> default_priority_class_;
  absl::flat_hash_map<Symbol, const RuntimeClass*> runtime_classes_;
  absl::flat_hash_map<Symbol, std::vector<const LimitRange*>> limit_ranges_;
  absl::flat_hash_map<Symbol, const Namespace*> namespaces_;
  bool tolerates_extended_resources_;
  bool names_default_class_;  ///< Only a quota's scope could tell.

  /// So that what was shared before admission is shared after it.
  absl::flat_hash_map<std::pair<SpecPtr, Symbol>, SpecPtr> admitted_specs_;
  absl::flat_hash_map<TemplatePtr, TemplatePtr> admitted_templates_;
};

}  // namespace berth
