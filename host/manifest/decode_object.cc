#include "host/manifest/decode_object.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "host/manifest/admission.h"
#include "host/manifest/decode_pod.h"
#include "host/manifest/decode_rules.h"
#include "host/manifest/decode_storage.h"

namespace berth {
namespace {

struct OwnerType {
  std::string_view group;
  std::string_view name;
  OwnerKind kind;
};

constexpr std::array<OwnerType, 6> kOwnerTypes{{
    {"apps", "ReplicaSet", OwnerKind::kReplicaSet},
    {"apps", "Deployment", OwnerKind::kDeployment},
    {"apps", "StatefulSet", OwnerKind::kStatefulSet},
    {"apps", "DaemonSet", OwnerKind::kDaemonSet},
    {"batch", "Job", OwnerKind::kJob},
    {"", "ReplicationController", OwnerKind::kReplicationController},
}};

std::string_view group_of(std::string_view api_version) {
  const auto slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

OwnerKind owner_kind(std::string_view group, std::string_view name) {
  for (const OwnerType& type : kOwnerTypes) {
    if (type.group == group && type.name == name) return type.kind;
  }
  return OwnerKind::kOther;
}

std::string_view kind_of(const Field& root, const DecodeContext& context) {
  constexpr std::string_view kList = "List";
  const Field kind = root["kind"];
  if (kind || !context.list_kind.ends_with(kList) || context.list_kind == kList) return kind.required_text();
  return context.list_kind.substr(0, context.list_kind.size() - kList.size());
}

/// Skipping `kind: pod` as a kind of no interest would hide the pod.
void refuse_misspelt_kind(std::string_view group, std::string_view kind, const Field& field) {
  if (!group.empty() && group != "apps" && group != "batch") return;
  std::string trimmed(kind);
  absl::StripAsciiWhitespace(&trimmed);
  for (const char* known :
       {"Pod", "Node", "Namespace", "Service", "LimitRange", "PersistentVolume", "PersistentVolumeClaim",
        "ReplicationController", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"}) {
    if (kind != known && absl::EqualsIgnoreCase(trimmed, known)) field.fail(fmt::format("must be spelt \"{}\"", known));
  }
}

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

/// The PodGroup that a pod, or a template, names in any of the three dialects.
Symbol decode_gang_name(const Field& metadata, const Field& spec) {
  const Field group = spec["schedulingGroup"];
  if (const Field name = group["podGroupName"]) return name.symbol();
  const Field labels = metadata["labels"];
  if (const Field name = labels["scheduling.x-k8s.io/pod-group"]) return name.symbol();
  const Field annotations = metadata["annotations"];
  const Field name = annotations["scheduling.k8s.io/group-name"];
  return name ? name.symbol() : Symbol();
}

bool is_preempted(const Field& conditions) {
  bool found = false;
  conditions.for_each([&](const Field& each) {
    found |= each["type"].text() == "DisruptionTarget" && each["status"].text() == "True" &&
             each["reason"].text() == "PreemptionByScheduler";
  });
  return found;
}

/// A running pod that someone has written by hand, with no conditions, counts as ready.
Health decode_health(const Field& status, bool is_from_server) {
  if (status["phase"].text() == "Pending") return Health::kStarting;
  const Field conditions = status["conditions"];
  bool is_ready = !conditions && !is_from_server;
  conditions.for_each(
      [&](const Field& each) { is_ready |= each["type"].text() == "Ready" && each["status"].text() == "True"; });
  return is_ready ? Health::kReady : Health::kNotReady;
}

std::optional<DisruptionBudget::Threshold> decode_threshold(const Field& field) {
  if (!field) return std::nullopt;
  if (!field.is_text()) return {{field.int32(0), false}};
  const std::string_view text = field.text();
  const std::int64_t percent = text.ends_with('%') ? parse_integer(text.substr(0, text.size() - 1)).value_or(-1) : -1;
  if (percent < 0 || percent > 100) field.fail("must be a number, or a percentage such as 25%");
  return {{static_cast<std::int32_t>(percent), true}};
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

/// Of an operator's resource, by the fields that such kinds commonly have.
bool seems_to_make_pods(const Field& field, int depth = 0) {
  constexpr int kDeepest = 3;
  bool found = false;
  if (field.is_object() && depth <= kDeepest) {
    field.for_each_member([&](std::string_view key, const Field& member) {
      found |= key == "replicas" || key == "instances" || (key == "containers" && member.is_list()) ||
               seems_to_make_pods(member, depth + 1);
    });
  }
  return found;
}

class ObjectDecoder {
 public:
  ObjectDecoder(const Field& root, const DecodeContext& context)
      : root_(root), metadata_(root["metadata"]), spec_(root["spec"]), status_(root["status"]), context_(context) {}

  std::optional<Object> decode(std::string_view group, std::string_view kind) const {
    if (group.empty()) {
      if (kind == "Pod") return pod();
      if (kind == "Node") return node();
      if (kind == "Namespace") return Namespace{name(), metadata_["labels"].labels()};
      if (kind == "Service") return Service{name_space(), name(), spec_["selector"].labels()};
      if (kind == "LimitRange") return limit_range();
    }
    if (group == "scheduling.k8s.io" && kind == "PriorityClass") return priority_class();
    if (group == "node.k8s.io" && kind == "RuntimeClass") return runtime_class();
    if (const OwnerKind owner = owner_kind(group, kind); owner != OwnerKind::kOther) return workload(owner);
    if (group == "policy" && kind == "PodDisruptionBudget") return budget();
    if (kind == "PodGroup" && (group == "scheduling.x-k8s.io" || group == "scheduling.volcano.sh")) return gang();
    if (kind == "PodGroup" && group == "scheduling.k8s.io") return upstream_gang();
    if (auto object = decode_storage(group, kind, root_, context_.default_namespace))
      return std::make_unique<StorageObject>(std::move(*object));
    if ((group == "batch" && kind == "CronJob") ||
        (group.find('.') != std::string_view::npos && seems_to_make_pods(spec_)))
      return UnseenPods{describe_object(root_, context_)};
    if ((group.empty() || group == "extensions") && owner_kind("apps", kind) != OwnerKind::kOther) {
      root_["apiVersion"].fail("must be apps/v1");
    }
    refuse_misspelt_kind(group, kind, root_["kind"]);
    return std::nullopt;
  }

 private:
  Symbol name() const { return metadata_["name"].required_symbol(); }

  /// Jobs and pods are often submitted with a prefix in place of a name.
  std::string_view name_or_prefix() const {
    const Field prefix = metadata_["generateName"];
    if (metadata_["name"] || !prefix) return metadata_["name"].required_text();
    return prefix.required_text();
  }

  Symbol name_space() const { return decode_namespace(metadata_, context_.default_namespace); }

  OriginalPtr original(const Field& object) const {
    if (context_.keep == Keep::kNothingMore || !object) return nullptr;
    const Field metadata = object["metadata"];
    const bool keeps_json = context_.keep == Keep::kAnnotationsAndJson;
    if (!keeps_json && !metadata["annotations"]) return nullptr;
    return std::make_shared<const Original>(
        Original{metadata["annotations"].labels(), keeps_json ? object.json() : ""});
  }

  Owner owner() const {
    Owner found;
    metadata_["ownerReferences"].for_each([&](const Field& reference) {
      if (!reference["controller"].flag()) return;
      found = {owner_kind(group_of(reference["apiVersion"].text()), reference["kind"].text()),
               reference["name"].required_symbol()};
    });
    return found;
  }

  PodObject pod() const {
    const bool admitted = !metadata_["uid"].text().empty();
    PodSpec spec = decode_pod_spec(spec_, status_);
    if (!admitted) add_default_tolerations(spec);
    PodTemplate from{.name_space = name_space(),
                     .labels = metadata_["labels"].labels(),
                     .owner = owner(),
                     .priority = spec.stated_priority.value_or(0),
                     .may_preempt = spec.stated_may_preempt.value_or(true),
                     .gang = decode_gang_name(metadata_, spec_),
                     .original = original(root_)};
    from.spec = context_.specs.share(std::move(spec));

    const std::string_view phase = status_["phase"].text();
    Pod pod{.name = std::string(name_or_prefix()),
            .from = context_.templates.share(std::move(from)),
            .node = spec_["nodeName"].symbol(),
            .created = decode_time(metadata_["creationTimestamp"]),
            .finished = phase == "Succeeded" || phase == "Failed",
            .terminating = static_cast<bool>(metadata_["deletionTimestamp"]),
            .nominated = status_["nominatedNodeName"].symbol(),
            .started = decode_time(status_["startTime"]),
            .uid = digest_uid(metadata_["uid"].text())};
    pod.preempted = pod.terminating && is_preempted(status_["conditions"]);
    if (!pod.node.empty()) {
      const Field annotations = metadata_["annotations"];
      pod.is_mirror = static_cast<bool>(annotations["kubernetes.io/config.mirror"]);
      pod.health = decode_health(status_, admitted);
    }
    return {std::move(pod), context_.origin, admitted, !metadata_["name"]};
  }

  NodePtr node() const {
    const Field allocatable = status_[status_["allocatable"] ? "allocatable" : "capacity"];
    Node node{.name = name(),
              .labels = metadata_["labels"].labels(),
              .taints = decode_taints(spec_["taints"]),
              .unschedulable = spec_["unschedulable"].flag(),
              .allocatable = allocatable.resources(),
              .original = original(root_)};
    for (const auto& [resource, quantity] : node.allocatable) {
      if (quantity.amount(resource) > kMaxAllocatable) allocatable[resource.text()].fail("is past the limit of 2^56");
    }
    status_["images"].for_each([&](const Field& image) {
      const std::int64_t bytes = image["sizeBytes"].integer(0, INT64_MAX);
      image["names"].for_each([&](const Field& field) {
        const Symbol name = field.symbol();
        if (std::ranges::find(node.images, name, &NodeImage::name) == node.images.end())
          node.images.push_back({name, bytes});
      });
    });
    return std::make_shared<const Node>(std::move(node));
  }

  PriorityClass priority_class() const {
    return {name(), root_["value"].int32(), root_["globalDefault"].flag(),
            decode_may_preempt(root_["preemptionPolicy"])};
  }

  RuntimeClass runtime_class() const {
    const Field overhead = root_["overhead"];
    const Field scheduling = root_["scheduling"];
    return {name(), overhead["podFixed"].resources(), scheduling["nodeSelector"].labels(),
            scheduling["tolerations"].list(decode_toleration)};
  }

  LimitRange limit_range() const {
    LimitRange range{name_space(), name()};
    spec_["limits"].for_each([&](const Field& field) {
      const std::string_view type = field["type"].required_text();
      if (type != "Container" && type != "Pod") return;
      LimitRange::Item item{type == "Pod", field["min"].resources(), field["max"].resources(),
                            field["maxLimitRequestRatio"].resources()};
      if (!item.for_whole_pod) {
        item.default_limits = field["default"].resources();
        item.default_limits.fill_from(item.max);
        item.default_requests = field["defaultRequest"].resources();
        item.default_requests.fill_from(item.default_limits);
        item.default_requests.fill_from(item.min);
      }
      range.items.push_back(std::move(item));
    });
    return range;
  }

  std::unique_ptr<DisruptionBudget> budget() const {
    auto budget = std::make_unique<DisruptionBudget>(
        DisruptionBudget{name_space(), name(), decode_label_selector(spec_["selector"]).value_or(LabelSelector{}),
                         status_["disruptionsAllowed"].int32()});
    status_["disruptedPods"].for_each_member(
        [&](std::string_view pod, const Field& /*time*/) { budget->disrupted_pods.emplace_back(pod); });
    budget->has_selector = static_cast<bool>(spec_["selector"]);
    budget->min_available = decode_threshold(spec_["minAvailable"]);
    budget->max_unavailable = decode_threshold(spec_["maxUnavailable"]);
    if (budget->min_available && budget->max_unavailable)
      spec_.fail("must not have both minAvailable and maxUnavailable");
    budget->always_lets_unhealthy_go = spec_["unhealthyPodEvictionPolicy"].text() == "AlwaysAllow";
    // The API server gives a new budget a status of zeros.
    if (status_["observedGeneration"] || status_["expectedPods"].int32() > 0 || budget->disruptions_allowed > 0) {
      budget->status = {status_["currentHealthy"].int32(), status_["desiredHealthy"].int32()};
    }
    return budget;
  }

  Gang gang() const {
    const Field annotations = metadata_["annotations"];
    return {name_space(), name(), spec_["minMember"].int32(0), annotations["berth/topology-key"].symbol()};
  }

  Gang upstream_gang() const {
    const Field policy = spec_["schedulingPolicy"];
    const Field all_or_nothing = policy["gang"];
    if (!all_or_nothing && !policy["basic"]) policy.fail("must have gang or basic");
    Gang gang{name_space(), name(), all_or_nothing ? all_or_nothing["minCount"].int32(1) : 0};
    const Field constraints = spec_["schedulingConstraints"];
    constraints["topology"].for_each([&](const Field& item) {
      if (!std::exchange(gang.topology_key, item["key"].required_symbol()).empty())
        item.fail("only one key is allowed");
    });
    return gang;
  }

  LabelSelector selector(OwnerKind kind, const Labels& pod_labels) const {
    const Field field = spec_["selector"];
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

  std::unique_ptr<Workload> workload(OwnerKind kind) const {
    const Field from = spec_["template"];
    const Field pod_metadata = from["metadata"];
    const Field pod_spec = from["spec"];
    const Field ordinals = spec_["ordinals"];
    auto workload = std::make_unique<Workload>(Workload{
        .name_space = name_space(),
        .id = {kind, Symbol(name_or_prefix())},
        .owner = owner(),
        .origin = context_.origin,
        .from_server = !metadata_["uid"].text().empty(),
        .name_is_prefix = !metadata_["name"],
        .terminating = static_cast<bool>(metadata_["deletionTimestamp"]),
        .created = decode_time(metadata_["creationTimestamp"]),
        .replicas = kind == OwnerKind::kJob ? active_pods_of_job(spec_, status_) : spec_["replicas"].int32_or(1, 0),
        .first_ordinal = ordinals["start"].int32(0),
        .indexed = spec_["completionMode"].text() == "Indexed",
        .labels_pods = kind == OwnerKind::kJob && !spec_["manualSelector"].flag(),
        .pod_labels = pod_metadata["labels"].labels(),
        .pod_node = pod_spec["nodeName"].symbol(),
        .gang = decode_gang_name(pod_metadata, pod_spec),
        .original = original(from),
        .revision = kind == OwnerKind::kJob ? metadata_["uid"].symbol() : status_["updateRevision"].symbol(),
        .closed_indexes = decode_closed_indexes(status_)});

    PodSpec spec = decode_pod_spec(pod_spec, from["status"]);
    if (kind == OwnerKind::kStatefulSet) add_claim_templates(spec_["volumeClaimTemplates"], spec.volumes);
    if (kind == OwnerKind::kDaemonSet) add_daemon_tolerations(spec);
    add_default_tolerations(spec);
    workload->pod_spec = context_.specs.share(std::move(spec));
    workload->selector = selector(kind, workload->pod_labels);
    return workload;
  }

  const Field& root_;
  Field metadata_;
  Field spec_;
  Field status_;
  const DecodeContext& context_;
};

}  // namespace

std::string_view kind_name(OwnerKind kind) {
  const auto* type = std::ranges::find(kOwnerTypes, kind, &OwnerType::kind);
  return type == kOwnerTypes.end() ? "" : type->name;
}

std::optional<Object> decode_object(const Field& root, const DecodeContext& context) {
  const std::string_view kind = kind_of(root, context);
  const Field version = root["apiVersion"];
  const bool inherits = !root["kind"] && !version;
  return ObjectDecoder(root, context)
      .decode(group_of(inherits ? context.list_api_version : version.required_text()), kind);
}

std::string describe_object(const Field& root, const DecodeContext& context) {
  std::string text;
  try {
    text = kind_of(root, context);
    const Field metadata = root["metadata"];
    const std::string_view name = metadata["name"].required_text();
    const std::string_view name_space = metadata["namespace"].text();
    return fmt::format("{} {}{}{}", text, name_space, name_space.empty() ? "" : "/", name);
  } catch (const FieldError&) {
    return text;
  }
}

}  // namespace berth
