// What the API server's admission plugins do to a pod that is being created.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "host/manifest/decode/objects.h"

namespace berth {

/// DefaultTolerationSeconds. It needs no other object, so it runs while the pod is decoded.
void add_default_tolerations(PodSpec& spec);

/// What the DaemonSet controller adds to its template.
void add_daemon_tolerations(PodSpec& spec);

class Admission {
 public:
  Admission(std::span<const PriorityClass> priority_classes, std::span<const RuntimeClass> runtime_classes,
            std::span<const LimitRange> limit_ranges);

  /// LimitRange, Priority, RuntimeClass and label keys. Replaces `pod` if anything changes.
  /// Throws InputError, naming the field, if the API server would refuse the pod.
  void admit(TemplatePtr& pod);

 private:
  using SpecPtr = std::shared_ptr<const PodSpec>;

  const PriorityClass* priority_class_of(const PodSpec& spec) const;
  void apply_runtime_class(PodSpec& spec) const;
  const SpecPtr& admit_spec(const SpecPtr& spec, Symbol name_space);

  absl::flat_hash_map<Symbol, PriorityClass> priority_classes_;
  std::optional<PriorityClass> default_priority_class_;
  absl::flat_hash_map<Symbol, const RuntimeClass*> runtime_classes_;
  absl::flat_hash_map<Symbol, std::vector<const LimitRange*>> limit_ranges_;

  // So that what was shared before admission is shared after it.
  absl::flat_hash_map<std::pair<SpecPtr, Symbol>, SpecPtr> admitted_specs_;
  absl::flat_hash_map<TemplatePtr, TemplatePtr> admitted_templates_;
};

}  // namespace berth
