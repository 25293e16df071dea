#include "host/control/pod_factory.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/control/claims.h"
#include "host/model/decision.h"

namespace berth::control {
namespace {

const Symbol kJobName{"job-name"};
const Symbol kBatchJobName{"batch.kubernetes.io/job-name"};
const Symbol kPodName{"statefulset.kubernetes.io/pod-name"};
const Symbol kPodIndex{"apps.kubernetes.io/pod-index"};
const Symbol kJobUid{"controller-uid"};
const Symbol kBatchJobUid{"batch.kubernetes.io/controller-uid"};
const Symbol kTemplateGeneration{"pod-template-generation"};
const Symbol kNameField{"metadata.name"};

/// The labels that a controller adds to every pod. A revision that the input does not give is taken from a pod of
/// that revision, or else is the workload's name.
Labels controller_labels(const Workload& workload, const Labels& sibling) {
  const Symbol name = workload.id.name;
  const Symbol revision = !workload.revision.empty()               ? workload.revision
                          : sibling.contains(names::kRevisionHash) ? sibling.get(names::kRevisionHash)
                                                                   : name;
  if (workload.job.labels_pods)
    return {{kJobName, name}, {kBatchJobName, name}, {kJobUid, revision}, {kBatchJobUid, revision}};
  if (workload.id.kind == OwnerKind::kStatefulSet) return {{names::kRevisionHash, revision}};
  if (workload.id.kind != OwnerKind::kDaemonSet) return {};
  return {
      {names::kRevisionHash, revision},
      {kTemplateGeneration, sibling.contains(kTemplateGeneration) ? sibling.get(kTemplateGeneration) : Symbol("1")}};
}

/// Those that a webhook has put into a running pod, such as a mesh's proxy, will be in the next one too.
void add_injected(const std::vector<Container>& running, const std::vector<Container>& its_template,
                  std::vector<Container>& containers) {
  const auto has_image = [](const std::vector<Container>& list, const Container& each) {
    return std::ranges::count(list, each.image, &Container::image) > 0;
  };
  std::int64_t surplus = std::ssize(running) - std::ssize(its_template);
  for (auto each = running.rbegin(); each != running.rend() && surplus > 0; ++each) {
    if (has_image(its_template, *each) || has_image(containers, *each)) continue;
    containers.emplace_back(*each).held.reset();
    --surplus;
  }
}

/// For an input without LimitRanges, whose running pods show what they would fill in.
void add_defaulted_resources(const PodSpec& running, PodSpec& spec) {
  for (Container& each : spec.containers) {
    const auto theirs = std::ranges::find(running.containers, each.image, &Container::image);
    if (theirs == running.containers.end()) continue;
    each.requests.fill_from(theirs->requests);
    each.limits.fill_from(theirs->limits);
  }
}

}  // namespace

std::shared_ptr<const PodSpec> pinned_to(Symbol node, PodSpec spec) {
  spec.node_affinity.required = {{.on_name = {{kNameField, Operator::kIn, {node}}}}};
  return std::make_shared<const PodSpec>(std::move(spec));
}

std::shared_ptr<const PodSpec> bound_to(Symbol node, PodSpec spec) {
  if (!spec.node_affinity.required) spec.node_affinity.required.emplace(1);
  for (NodeSelectorTerm& term : *spec.node_affinity.required)
    term.on_name.push_back({kNameField, Operator::kIn, {node}});
  // A kubelet heeds only NoExecute.
  spec.tolerations.push_back({.any_value = true, .effect = TaintEffect::kNoSchedule});
  spec.skips_scheduler = true;
  return std::make_shared<const PodSpec>(std::move(spec));
}

/// The template's, with what a running pod shows of admission that the input does not.
std::shared_ptr<const PodSpec> PodFactory::spec_of(const Workload& revision, const Pod* example) const {
  if (example == nullptr) return revision.pod_spec;
  const PodSpec& running = example->spec();
  const Workload& owner = *index_.owner_of(*example);
  const Workload* origin =
      !example->is_outdated || owner.id.kind == OwnerKind::kReplicaSet ? &owner : owner.previous.get();
  PodSpec spec = *revision.pod_spec;
  if (origin != nullptr) {
    add_injected(running.containers, origin->pod_spec->containers, spec.containers);
    add_injected(running.init_containers, origin->pod_spec->init_containers, spec.init_containers);
  }
  const AdmissionPolicy& policy = cluster_.admission;
  if (policy.limit_ranges.empty() && origin == &revision) add_defaulted_resources(running, spec);
  const bool has_its_class =
      spec.priority_class == running.priority_class || (spec.priority_class.empty() && origin == &revision);
  if (policy.priority_classes.empty() && !spec.stated_priority && has_its_class && running.stated_priority) {
    spec.stated_priority = running.stated_priority;
    spec.stated_may_preempt = running.stated_may_preempt;
  }
  return spec == *revision.pod_spec ? revision.pod_spec : std::make_shared<const PodSpec>(std::move(spec));
}

const PodFactory::Prototype& PodFactory::prototype_of(const Workload& revision) {
  const auto [entry, is_new] = prototypes_.try_emplace(&revision);
  Prototype& prototype = entry->second;
  if (!is_new) return prototype;

  // An earlier copy of a workload is not in the index, but the last one is.
  const Workload& top = index_.top_of(*index_.find(revision.name_space, revision.id));
  const std::span<const Pod* const> pods = index_.pods_of(top);
  const auto sibling = std::ranges::find_if(pods, [&](const Pod* each) {
    return each->pod_template->owner == revision.id &&
           (revision.id.kind == OwnerKind::kReplicaSet || each->is_outdated == (&revision != &top));
  });
  const std::shared_ptr<const PodSpec> spec = spec_of(revision, sibling != pods.end() ? *sibling
                                                                : pods.empty()        ? nullptr
                                                                                      : pods.front());
  PodTemplate& made = prototype.unadmitted = {revision.name_space,
                                              revision.pod_labels,
                                              revision.id,
                                              revision.pod_node.empty() ? spec : bound_to(revision.pod_node, *spec),
                                              spec->stated_priority.value_or(0),
                                              spec->stated_may_preempt.value_or(true),
                                              revision.gang,
                                              revision.original,
                                              revision.gang_role,
                                              top.refusal};
  made.mark = revision.mark;
  made.labels.fill_from(
      controller_labels(revision, sibling != pods.end() ? (*sibling)->pod_template->labels : Labels{}));
  // Volcano's controller gives a workload's pods their PodGroup.
  if (made.gang.empty() && sibling != pods.end()) made.gang = (*sibling)->pod_template->gang;

  PodTemplate admitted = made;
  try {
    if (!made.refusal) admission_.admit(admitted);
  } catch (const InputError& error) {
    prototype.objection = error.what();
    made.refusal = admitted.refusal =
        make_failure(Outcome::kLost, "lost: the API server would refuse it: spec." + prototype.objection);
  }
  prototype.admitted = std::make_shared<const PodTemplate>(std::move(admitted));
  return prototype;
}

Pod PodFactory::make(const Workload& revision, Identity identity) {
  const Prototype& prototype = prototype_of(revision);
  const Workload& top = index_.top_of(*index_.find(revision.name_space, revision.id));
  Pod pod{
      .name = std::move(identity.name),
      .pod_template = prototype.admitted,
      .is_what_if = top.is_played(),
      .is_outdated = top.id.kind == OwnerKind::kDeployment ? revision.id.name != top.replica_set : &revision != &top,
      .predates_change = top.from_server && !top.is_scaled,
      .entry = revision.pod_node.empty() ? QueueEntry::kInTurn : QueueEntry::kFirst};
  if (identity.index) {
    const bool is_stateful = revision.id.kind == OwnerKind::kStatefulSet;
    pod.pod_template = changed_template(prototype.unadmitted, [&](PodTemplate& own) {
      own.labels[is_stateful ? kPodIndex : names::kCompletionIndex] = Symbol(fmt::to_string(*identity.index));
      if (is_stateful) own.labels[kPodName] = Symbol(pod.name);
      if (!own.refusal) admission_.admit(own);
    });
  }
  if (!identity.node.empty())
    pod.pod_template =
        changed_template(*pod.pod_template, [&](PodTemplate& own) { own.spec = pinned_to(identity.node, *own.spec); });
  add_claims(pod, *cluster_.storage, identity.forerunner);
  return pod;
}

Pod PodFactory::make_again(const Pod& forerunner) const {
  Pod pod{.name = forerunner.name,
          .pod_template = forerunner.pod_template,
          .is_outdated = forerunner.is_outdated,
          .entry = forerunner.spec().skips_scheduler ? QueueEntry::kFirst : QueueEntry::kInTurn};
  const Symbol node = home_of(forerunner);
  if (pod.pod_template->owner.kind == OwnerKind::kDaemonSet && !node.empty())
    pod.pod_template =
        changed_template(*pod.pod_template, [&](PodTemplate& own) { own.spec = pinned_to(node, *own.spec); });
  add_claims(pod, *cluster_.storage, &forerunner);
  return pod;
}

}  // namespace berth::control
