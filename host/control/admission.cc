#include "host/control/admission.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/control/limit_ranges.h"
#include "host/model/requests.h"

namespace berth {
namespace {

bool has_label_keys(const PodSpec& spec) {
  return std::ranges::any_of(spec.pod_affinity, [](const AffinityTerm& term) {
    return !term.match_label_keys.empty() || !term.mismatch_label_keys.empty();
  });
}

/// They stand in for the containers' own, so a lower one would hide what the pod needs.
void check_pod_level_requests(const PodSpec& spec) {
  for (const auto& [name, total] : aggregate(spec, &Container::requests)) {
    if (spec.pod_requests.contains(name) && spec.pod_requests.get(name) < total) {
      throw InputError(
          fmt::format("resources.requests.{}: must be at least the containers' {}", name.text(), total.to_string()));
    }
  }
}

/// Spread constraints need none of this: the scheduler merges their keys itself.
void merge_label_keys(PodSpec& spec, const Labels& labels) {
  for (AffinityTerm& term : spec.pod_affinity) {
    if (!term.selector) continue;
    term.selector->require_own_values(term.match_label_keys, Operator::kIn, labels);
    term.selector->require_own_values(term.mismatch_label_keys, Operator::kNotIn, labels);
  }
}

std::vector<Toleration> extended_resource_tolerations(const PodSpec& spec) {
  std::vector<Toleration> tolerations;
  for (const auto& [name, amount] : aggregate(spec, &Container::requests)) {
    if (is_extended(name)) tolerations.push_back({name, {}, true, TaintEffect::kNoSchedule});
  }
  return tolerations;
}

void apply_node_selector(const Namespace& name_space, PodSpec& spec) {
  spec.node_selector.fill_from(name_space.node_selector);
  if (!has_all(spec.node_selector, name_space.node_selector))
    throw InputError(fmt::format("nodeSelector: conflicts with that of namespace {}", name_space.name.text()));
}

}  // namespace

void add_default_tolerations(PodSpec& spec) {
  constexpr std::int64_t kSeconds = 300;

  for (const Symbol key : {names::kNotReady, names::kUnreachable}) {
    const auto covers = [key](const Toleration& each) {
      return (each.key == key || each.key.empty()) &&
             (each.effect == TaintEffect::kNoExecute || each.effect == TaintEffect::kAny);
    };
    if (std::ranges::none_of(spec.tolerations, covers)) {
      spec.tolerations.push_back({key, {}, true, TaintEffect::kNoExecute, kSeconds});
    }
  }
}

void add_daemon_tolerations(PodSpec& spec) {
  const auto add = [&spec](Symbol key, TaintEffect effect) {
    std::erase_if(spec.tolerations,
                  [&](const Toleration& each) { return each.key == key && each.any_value && each.effect == effect; });
    spec.tolerations.push_back({key, {}, true, effect});
  };
  add(names::kNotReady, TaintEffect::kNoExecute);
  add(names::kUnreachable, TaintEffect::kNoExecute);
  add(Symbol("node.kubernetes.io/disk-pressure"), TaintEffect::kNoSchedule);
  add(Symbol("node.kubernetes.io/memory-pressure"), TaintEffect::kNoSchedule);
  add(Symbol("node.kubernetes.io/pid-pressure"), TaintEffect::kNoSchedule);
  add(names::kUnschedulable, TaintEffect::kNoSchedule);
  if (spec.host_network) add(Symbol("node.kubernetes.io/network-unavailable"), TaintEffect::kNoSchedule);
}

bool tolerates_own_extended_resource(const PodSpec& spec) {
  return std::ranges::any_of(extended_resource_tolerations(spec),
                             [&](const Toleration& each) { return std::ranges::count(spec.tolerations, each) > 0; });
}

Admission::Admission(const Cluster& cluster)
    : tolerates_extended_resources_(cluster.admission.tolerates_extended_resources),
      names_default_class_(!cluster.admission.quotas.empty()) {
  for (const Namespace& each : cluster.namespaces) namespaces_.emplace(each.name, &each);
  for (const PriorityClass& each : {PriorityClass{Symbol("system-cluster-critical"), 2'000'000'000},
                                    PriorityClass{Symbol("system-node-critical"), 2'000'001'000}}) {
    priority_classes_.emplace(each.name, each);
  }
  for (const PriorityClass& each : cluster.admission.priority_classes) {
    priority_classes_.emplace(each.name, each);
    if (each.is_default && (!default_priority_class_ || each.value < default_priority_class_->value)) {
      default_priority_class_ = each;
    }
  }
  for (const RuntimeClass& each : cluster.admission.runtime_classes) runtime_classes_.emplace(each.name, &each);
  for (const LimitRange& each : cluster.admission.limit_ranges) limit_ranges_[each.name_space].push_back(&each);
}

const PriorityClass* Admission::priority_class_of(const PodSpec& spec) const {
  if (spec.priority_class.empty())
    return default_priority_class_ && !spec.stated_priority ? &*default_priority_class_ : nullptr;
  if (const auto found = priority_classes_.find(spec.priority_class); found != priority_classes_.end()) {
    return &found->second;
  }
  if (spec.stated_priority) return nullptr;
  throw InputError(
      fmt::format("priorityClassName: no PriorityClass with name {} was found", spec.priority_class.text()));
}

void Admission::apply_runtime_class(PodSpec& spec) const {
  const RuntimeClass none;
  const auto found = runtime_classes_.find(spec.runtime_class);
  if (found == runtime_classes_.end() && !spec.runtime_class.empty()) {
    throw InputError(fmt::format("runtimeClassName: RuntimeClass \"{}\" not found", spec.runtime_class.text()));
  }
  const RuntimeClass& runtime = found == runtime_classes_.end() ? none : *found->second;
  if (!spec.overhead.empty() && spec.overhead != runtime.overhead) {
    throw InputError("overhead: must be absent, or equal that of the pod's RuntimeClass");
  }
  spec.overhead = runtime.overhead;
  spec.node_selector.fill_from(runtime.node_selector);
  if (!has_all(spec.node_selector, runtime.node_selector)) {
    throw InputError(fmt::format("nodeSelector: conflicts with that of RuntimeClass \"{}\"", runtime.name.text()));
  }
  spec.tolerations.insert(spec.tolerations.end(), runtime.tolerations.begin(), runtime.tolerations.end());
}

Admission::SpecPtr Admission::admit_spec(const SpecPtr& spec, Symbol name_space) {
  const auto* ranges = find_in(limit_ranges_, name_space);
  const Namespace* home = find_namespace(name_space);
  const bool has_selector = home != nullptr && !home->node_selector.empty();
  const bool gains_class = names_default_class_ && spec->priority_class.empty() && priority_class_of(*spec) != nullptr;
  if (ranges == nullptr && !has_selector && !gains_class && !tolerates_extended_resources_ &&
      spec->runtime_class.empty() && spec->overhead.empty())
    return spec;

  SpecPtr& admitted = admitted_specs_[{spec, name_space}];
  if (admitted) return admitted;
  PodSpec changed = *spec;
  if (ranges != nullptr) apply_limit_ranges(*ranges, changed);
  if (has_selector) apply_node_selector(*home, changed);
  if (gains_class) changed.priority_class = default_priority_class_->name;
  if (tolerates_extended_resources_)
    std::ranges::copy(extended_resource_tolerations(changed), std::back_inserter(changed.tolerations));
  apply_runtime_class(changed);
  return admitted = changed == *spec ? spec : std::make_shared<const PodSpec>(std::move(changed));
}

void Admission::admit(PodTemplate& pod) {
  pod.spec = admit_spec(pod.spec, pod.name_space);
  if (!pod.spec->pod_requests.empty()) check_pod_level_requests(*pod.spec);
  if (const PriorityClass* priority_class = priority_class_of(*pod.spec)) {
    pod.priority = pod.spec->stated_priority.value_or(priority_class->value);
    pod.may_preempt = pod.spec->stated_may_preempt.value_or(priority_class->may_preempt);
  }
  if (!has_label_keys(*pod.spec)) return;
  PodSpec merged = *pod.spec;
  merge_label_keys(merged, pod.labels);
  pod.spec = std::make_shared<const PodSpec>(std::move(merged));
}

void Admission::admit(TemplatePtr& pod) {
  const PodSpec& spec = *pod->spec;
  if (admit_spec(pod->spec, pod->name_space) == pod->spec && spec.pod_requests.empty() &&
      priority_class_of(spec) == nullptr && !has_label_keys(spec))
    return;
  TemplatePtr& admitted = admitted_templates_[pod];
  if (!admitted) admitted = changed_template(*pod, [this](PodTemplate& own) { admit(own); });
  pod = admitted;
}

}  // namespace berth
