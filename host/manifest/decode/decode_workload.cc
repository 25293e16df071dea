#include "host/manifest/decode/decode_workload.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "host/base/text.h"
#include "host/control/admission.h"
#include "host/manifest/decode/decode_eviction_mark.h"
#include "host/manifest/decode/decode_pod.h"
#include "host/manifest/decode/decode_queues.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"
#include "host/manifest/decode/template_digest.h"

namespace berth {
namespace {

/// From "1,3-5".
IndexRanges decode_index_ranges(const Field& field) {
  IndexRanges ranges;
  for (const absl::string_view part : absl::StrSplit(std::string(field.text()), ',', absl::SkipEmpty())) {
    const std::string_view text(part.data(), part.size());
    const auto first = parse_integer(text.substr(0, text.find('-')));
    const auto last = parse_integer(text.substr(text.find('-') + 1));
    if (!first || !last || *last > INT32_MAX) field.fail("is not a list of indexes, such as 1,3-5");
    ranges.emplace_back(*first, *last);
  }
  return ranges;
}

/// Those that have succeeded, or have failed for good, in order.
IndexRanges decode_closed_indexes(const Field& status) {
  IndexRanges ranges = decode_index_ranges(status["completedIndexes"]);
  std::ranges::copy(decode_index_ranges(status["failedIndexes"]), std::back_inserter(ranges));
  std::ranges::sort(ranges);
  return ranges;
}

/// The pods that a Job should have running now.
std::int32_t active_pods_of_job(const Field& spec, const Field& status) {
  bool over = spec["managedBy"] && spec["managedBy"].text() != "kubernetes.io/job-controller";
  status["conditions"].for_each([&](const Field& condition) {
    const std::string_view type = condition["type"].text();
    over |= condition["status"].text() == "True" &&
            (type == "Complete" || type == "Failed" || type == "SuccessCriteriaMet" || type == "FailureTarget");
  });
  const std::int32_t parallelism = spec["parallelism"].int32_or(1, 0);
  const std::int32_t succeeded = status["succeeded"].int32(0);
  if (over) return 0;
  if (!spec["completions"]) return succeeded > 0 ? 0 : parallelism;
  std::int64_t open = std::int64_t{spec["completions"].int32(0)} - succeeded;
  for (const auto& [first, last] : decode_index_ranges(status["failedIndexes"])) open -= last - first + 1;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(open, 0, parallelism));
}

void decode_job(const Field& spec, const Field& status, Workload& workload) {
  constexpr std::int32_t kUsualBackoffLimit = 6;
  const Field per_index = spec["backoffLimitPerIndex"];
  // Someone who hands in a suspended Job asks whether it could run.
  (workload.from_server && spec["suspend"].flag() ? workload.suspended_replicas : workload.replicas) =
      active_pods_of_job(spec, status);
  if (const Field deadline = spec["activeDeadlineSeconds"]) {
    const std::int64_t seconds = deadline.integer(0, INT64_MAX);
    workload.submission.limit_seconds = std::min(workload.submission.limit_seconds, seconds);
    if (status["startTime"] && !spec["suspend"].flag() && seconds <= INT32_MAX)
      workload.submission.fails_at = decode_time(status["startTime"]) + seconds;
  }
  workload.job = {.is_indexed = spec["completionMode"].text() == "Indexed",
                  .labels_pods = !spec["manualSelector"].flag(),
                  .pods_at_start = active_pods_of_job(spec, spec.absent("status")),
                  .closed_indexes = decode_closed_indexes(status),
                  .backoff_limit = spec["backoffLimit"].int32_or(per_index ? INT32_MAX : kUsualBackoffLimit, 0),
                  .backoff_limit_per_index = per_index ? std::optional(per_index.int32(0)) : std::nullopt,
                  .failed = status["failed"].int32(0),
                  .on_disruption = decode_failure_policy(spec["podFailurePolicy"])};
}

UpdateStrategy decode_strategy(const Field& spec, OwnerKind kind) {
  using enum UpdateStrategy::Type;
  const bool is_deployment = kind == OwnerKind::kDeployment;
  const Field strategy = spec[is_deployment ? "strategy" : "updateStrategy"];
  const Field rolling = strategy["rollingUpdate"];
  const IntOrPercent quarter{25, true};
  const UpdateStrategy decoded{
      strategy["type"].one_of<UpdateStrategy::Type>(
          {{"", kRollingUpdate},
           {"RollingUpdate", kRollingUpdate},
           {is_deployment ? "Recreate" : "OnDelete", is_deployment ? kRecreate : kOnDelete}}),
      decode_int_or_percent(rolling["maxSurge"], INT32_MAX).value_or(is_deployment ? quarter : IntOrPercent{0}),
      decode_int_or_percent(rolling["maxUnavailable"], 100).value_or(is_deployment ? quarter : IntOrPercent{1}),
      rolling["partition"].int32(0), spec["paused"].flag()};
  if (decoded.type == kRollingUpdate && decoded.max_surge.value == 0 && decoded.max_unavailable.value == 0)
    rolling["maxUnavailable"].fail("may not be 0 when maxSurge is 0");
  return decoded;
}

/// Volcano reads it from a pod's owner, or from the pod.
std::int32_t decode_gang_minimum(const Field& metadata) {
  const Field annotations = metadata["annotations"];
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(
      parse_integer(annotations["scheduling.volcano.sh/group-min-member"].text()).value_or(0), 0, INT32_MAX));
}

LabelSelector decode_pod_selector(const Field& field, OwnerKind kind, const Labels& pod_labels) {
  LabelSelector selector;
  if (kind == OwnerKind::kReplicationController) {
    const Labels stated = field.labels();
    selector = LabelSelector::of(stated.empty() ? pod_labels : stated);
  } else {
    selector = decode_label_selector(field).value_or(LabelSelector{});
  }
  if (selector.empty()) field.fail("is required");
  if (!selector.matches(pod_labels)) field.fail("does not match the template's labels");
  return selector;
}

}  // namespace

Workload start_workload(const ObjectFields& object, Owner id, std::string_view kind) {
  return {.name_space = object.name_space(),
          .id = id,
          .owner = object.owner(),
          .kind = Symbol(kind),
          .origin = object.context.origin,
          .from_server = object.is_from_server(),
          .name_is_prefix = !object.metadata["name"],
          .terminating = static_cast<bool>(object.metadata["deletionTimestamp"]),
          .created = decode_time(object.metadata["creationTimestamp"]),
          .submission = decode_submission(object.metadata),
          .gang_minimum = decode_gang_minimum(object.metadata)};
}

void decode_template(const ObjectFields& object, const Field& pod_template, Workload& workload,
                     const std::function<void(PodSpec&)>& complete) {
  const Field metadata = pod_template["metadata"];
  const Field annotations = metadata["annotations"];
  const Field spec = pod_template["spec"];
  PodSpec decoded = decode_pod_spec(spec, pod_template["status"]);
  if (complete) complete(decoded);
  add_default_tolerations(decoded);
  workload.pod_spec = object.context.specs.share(std::move(decoded));
  workload.pod_labels = metadata["labels"].labels();
  workload.pod_node = spec["nodeName"].symbol();
  workload.gang = decode_gang_name(metadata, spec);
  workload.gang_role = decode_gang_role(metadata);
  if (workload.gang_minimum == 0) workload.gang_minimum = decode_gang_minimum(metadata);
  workload.mark = decode_pod_mark(metadata, spec);
  workload.original = object.original(pod_template);
  workload.digest = digest_template(pod_template);
  if (asks_for_topology(annotations)) workload.submission.unmodelled_field = Symbol("a topology annotation");
  workload.restarted_at = annotations[kRestartAnnotation].symbol();
}

std::unique_ptr<Workload> decode_workload(const ObjectFields& object, OwnerKind kind) {
  auto workload =
      std::make_unique<Workload>(start_workload(object, {kind, Symbol(object.name_or_prefix())}, kind_name(kind)));
  decode_template(object, object.spec["template"], *workload, [&](PodSpec& spec) {
    if (kind == OwnerKind::kStatefulSet) add_claim_templates(object.spec["volumeClaimTemplates"], spec.volumes);
    if (kind == OwnerKind::kDaemonSet) add_daemon_tolerations(spec);
  });
  if (kind == OwnerKind::kJob) {
    decode_job(object.spec, object.status, *workload);
    workload->revision = object.metadata["uid"].symbol();
    return workload;
  }
  const Field ordinals = object.spec["ordinals"];
  workload->replicas = object.spec["replicas"].int32_or(1, 0);
  workload->states_replicas = static_cast<bool>(object.spec["replicas"]);
  workload->selector = decode_pod_selector(object.spec["selector"], kind, workload->pod_labels);
  workload->strategy = decode_strategy(object.spec, kind);
  workload->first_ordinal = ordinals["start"].int32(0);
  workload->is_ordered =
      kind == OwnerKind::kStatefulSet &&
      object.spec["podManagementPolicy"].one_of<bool>({{"", true}, {"OrderedReady", true}, {"Parallel", false}});
  workload->revision = object.status["updateRevision"].symbol();
  return workload;
}

std::optional<Object> decode_cron_job(const ObjectFields& object) {
  const Field job = object.spec["jobTemplate"];
  const Field spec = job["spec"];
  auto workload =
      std::make_unique<Workload>(start_workload(object, {OwnerKind::kJob, Symbol(object.name_or_prefix())}, "CronJob"));
  workload->submission = decode_submission(job["metadata"]);
  decode_template(object, spec["template"], *workload);
  decode_job(spec, job["status"], *workload);
  // The runs that a dump's CronJob has started are Jobs of their own.
  if (workload->from_server) workload->replicas = workload->suspended_replicas = 0;
  return workload;
}

JobRun::OnDisruption decode_failure_policy(const Field& policy) {
  using enum JobRun::OnDisruption;
  std::optional<JobRun::OnDisruption> first;
  policy["rules"].for_each([&](const Field& rule) {
    rule["onPodConditions"].for_each([&](const Field& condition) {
      if (first || condition["type"].text() != "DisruptionTarget" ||
          (condition["status"] && condition["status"].text() != "True"))
        return;
      first = rule["action"].one_of<JobRun::OnDisruption>(
          {{"Count", kCount}, {"Ignore", kIgnore}, {"FailJob", kFailJob}, {"FailIndex", kFailIndex}});
    });
  });
  return first.value_or(kCount);
}

}  // namespace berth
