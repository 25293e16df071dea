#include "host/manifest/decode/decode_workload.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "host/base/text.h"
#include "host/manifest/admission.h"
#include "host/manifest/decode/decode_pod.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"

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
  bool over = spec["suspend"].flag();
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

LabelSelector decode_pod_selector(const Field& field, OwnerKind kind, const Labels& pod_labels) {
  if (kind == OwnerKind::kJob) return {};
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

std::string Workload::describe() const {
  return fmt::format("{}: {} {}/{}", origin.to_string(), kind_name(id.kind), name_space.text(), id.name.text());
}

std::unique_ptr<Workload> decode_workload(const ObjectFields& object, OwnerKind kind) {
  const Field from = object.spec["template"];
  const Field pod_metadata = from["metadata"];
  const Field pod_spec = from["spec"];
  const Field ordinals = object.spec["ordinals"];
  auto workload = std::make_unique<Workload>(Workload{
      .name_space = object.name_space(),
      .id = {kind, Symbol(object.name_or_prefix())},
      .owner = object.owner(),
      .origin = object.context.origin,
      .from_server = object.is_from_server(),
      .name_is_prefix = !object.metadata["name"],
      .terminating = static_cast<bool>(object.metadata["deletionTimestamp"]),
      .created = decode_time(object.metadata["creationTimestamp"]),
      .replicas = kind == OwnerKind::kJob ? active_pods_of_job(object.spec, object.status)
                                          : object.spec["replicas"].int32_or(1, 0),
      .states_replicas = kind == OwnerKind::kJob || object.spec["replicas"],
      .first_ordinal = ordinals["start"].int32(0),
      .indexed = object.spec["completionMode"].text() == "Indexed",
      .labels_pods = kind == OwnerKind::kJob && !object.spec["manualSelector"].flag(),
      .pod_labels = pod_metadata["labels"].labels(),
      .pod_node = pod_spec["nodeName"].symbol(),
      .gang = decode_gang_name(pod_metadata, pod_spec),
      .original = object.original(from),
      .revision = kind == OwnerKind::kJob ? object.metadata["uid"].symbol() : object.status["updateRevision"].symbol(),
      .closed_indexes = decode_closed_indexes(object.status)});

  PodSpec spec = decode_pod_spec(pod_spec, from["status"]);
  if (kind == OwnerKind::kStatefulSet) add_claim_templates(object.spec["volumeClaimTemplates"], spec.volumes);
  if (kind == OwnerKind::kDaemonSet) add_daemon_tolerations(spec);
  add_default_tolerations(spec);
  workload->pod_spec = object.context.specs.share(std::move(spec));
  workload->selector = decode_pod_selector(object.spec["selector"], kind, workload->pod_labels);
  return workload;
}

}  // namespace berth
