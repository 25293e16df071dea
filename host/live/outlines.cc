#include "host/live/outlines.h"

#include "host/live/resources.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"
#include "host/manifest/decode/decode_workload.h"

namespace berth::live {
namespace {

template <class Decode>
auto if_readable(const Decode& decode) {
  try {
    return decode();
  } catch (const FieldError&) {
    return decltype(decode()){};
  }
}

PodObject outline_of_pod(const ObjectFields& object) {
  PodSpec spec{.pod_affinity = if_readable([&] { return decode_pod_affinity(object.spec["affinity"]); }),
               .volumes = if_readable([&] { return decode_volumes(object.spec["volumes"]); }),
               .scheduler_name = object.spec["schedulerName"].symbol()};
  PodTemplate from{.name_space = object.name_space(),
                   .labels = if_readable([&] { return object.metadata["labels"].labels(); }),
                   .owner = if_readable([&] { return object.owner(); }),
                   .spec = std::make_shared<const PodSpec>(std::move(spec)),
                   .priority = if_readable([&] { return object.spec["priority"].int32(); }),
                   .gang = if_readable([&] { return decode_gang_name(object.metadata, object.spec); })};
  const bool has_succeeded = object.status["phase"].text() == "Succeeded";
  return {{.name = std::string(object.name_or_prefix()),
           .pod_template = std::make_shared<const PodTemplate>(std::move(from)),
           .node = object.spec["nodeName"].symbol(),
           .finished = has_succeeded,
           .has_succeeded = has_succeeded}};
}

}  // namespace

std::optional<Object> outline_of(const ObjectFields& object, const kube::Resource& resource) {
  if (&resource == &resources::kPods) return outline_of_pod(object);
  // It takes no pods, but those that it has still count in its zone.
  if (&resource == &resources::kNodes)
    return std::make_shared<const Node>(
        Node{object.name(), if_readable([&] { return object.metadata["labels"].labels(); })});
  if (&resource == &resources::kBudgets) {
    const Requirement any_pod{Symbol("berth/no-such-label"), Operator::kDoesNotExist};
    return std::make_unique<DisruptionBudget>(DisruptionBudget{object.name_space(), object.name(), {{any_pod}}});
  }
  if (resource.kind == "PodGroup") {
    return Gang{.name_space = object.name_space(),
                .name = object.name(),
                .unmodelled_field = Symbol("a field that berth cannot read"),
                .is_disrupted_whole = true};
  }
  // Its last readable version might admit more.
  const QuotaSpec unread{.name = object.name(), .unmodelled_field = Symbol("a field that berth cannot read")};
  if (&resource == &resources::kClusterQueues) return std::make_unique<QueueObject>(ClusterQueue{unread});
  if (&resource == &resources::kCohorts) return std::make_unique<QueueObject>(Cohort{unread});
  if (&resource == &resources::kJobs || &resource == &resources::kDeployments) {
    const OwnerKind kind = &resource == &resources::kJobs ? OwnerKind::kJob : OwnerKind::kDeployment;
    return std::make_unique<Workload>(start_workload(object, {kind, object.name()}, resource.kind));
  }
  return std::nullopt;
}

TemplatePtr without_requests(const PodTemplate& pod) {
  const PodSpec& whole = *pod.spec;
  const PodSpec spec{
      .pod_affinity = whole.pod_affinity, .volumes = whole.volumes, .scheduler_name = whole.scheduler_name};
  return changed_template(pod, [&](PodTemplate& own) { own.spec = std::make_shared<const PodSpec>(spec); });
}

}  // namespace berth::live
