#include "host/manifest/decode/decode_object.h"

#include <fmt/format.h>

#include "host/base/text.h"
#include "host/manifest/admission.h"
#include "host/manifest/decode/decode_pod.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"
#include "host/manifest/decode/decode_workload.h"
#include "host/manifest/decode/spelling.h"

namespace berth {
namespace {

std::string_view kind_of(const Field& root, const DecodeContext& context) {
  constexpr std::string_view kList = "List";
  const Field kind = root["kind"];
  // kubectl writes a List's kind after its items.
  bool has_items = false;
  if (!kind) root.for_each_member([&](std::string_view key, const Field& /*value*/) { has_items |= key == "items"; });
  if (has_items) kind.fail("is required; was the file cut short?");
  if (kind || !context.list_kind.ends_with(kList) || context.list_kind == kList) return kind.required_text();
  return context.list_kind.substr(0, context.list_kind.size() - kList.size());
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

PodObject decode_pod_object(const ObjectFields& object) {
  const bool admitted = object.is_from_server();
  PodSpec spec = decode_pod_spec(object.spec, object.status);
  if (!admitted) add_default_tolerations(spec);
  PodTemplate from{.name_space = object.name_space(),
                   .labels = object.metadata["labels"].labels(),
                   .owner = object.owner(),
                   .priority = spec.stated_priority.value_or(0),
                   .may_preempt = spec.stated_may_preempt.value_or(true),
                   .gang = decode_gang_name(object.metadata, object.spec),
                   .original = object.original(object.root)};
  from.spec = object.context.specs.share(std::move(spec));

  const std::string_view phase = object.status["phase"].text();
  Pod pod{.name = std::string(object.name_or_prefix()),
          .pod_template = object.context.templates.share(std::move(from)),
          .node = object.spec["nodeName"].symbol(),
          .created = decode_time(object.metadata["creationTimestamp"]),
          .finished = phase == "Succeeded" || phase == "Failed",
          .terminating = static_cast<bool>(object.metadata["deletionTimestamp"]),
          .nominated = object.status["nominatedNodeName"].symbol(),
          .started = decode_time(object.status["startTime"]),
          .uid = digest_uid(object.metadata["uid"].text())};
  pod.preempted = pod.terminating && is_preempted(object.status["conditions"]);
  if (!pod.node.empty()) {
    const Field annotations = object.metadata["annotations"];
    pod.is_mirror = static_cast<bool>(annotations["kubernetes.io/config.mirror"]);
    pod.health = decode_health(object.status, admitted);
  }
  return {std::move(pod), object.context.origin, admitted, !object.metadata["name"]};
}

NodePtr decode_node(const ObjectFields& object) {
  const Field allocatable = object.status[object.status["allocatable"] ? "allocatable" : "capacity"];
  Node node{.name = object.name(),
            .labels = object.metadata["labels"].labels(),
            .taints = decode_taints(object.spec["taints"]),
            .unschedulable = object.spec["unschedulable"].flag(),
            .allocatable = allocatable.resources(),
            .original = object.original(object.root)};
  for (const auto& [resource, quantity] : node.allocatable) {
    if (quantity.amount(resource) > kMaxAllocatable) allocatable[resource.text()].fail("is past the limit of 2^56");
  }
  object.status["images"].for_each([&](const Field& image) {
    const std::int64_t bytes = image["sizeBytes"].integer(0, INT64_MAX);
    image["names"].for_each([&](const Field& field) {
      const Symbol name = field.symbol();
      if (std::ranges::find(node.images, name, &NodeImage::name) == node.images.end())
        node.images.push_back({name, bytes});
    });
  });
  return std::make_shared<const Node>(std::move(node));
}

PriorityClass decode_priority_class(const ObjectFields& object) {
  return {object.name(), object.root["value"].int32(), object.root["globalDefault"].flag(),
          decode_may_preempt(object.root["preemptionPolicy"])};
}

RuntimeClass decode_runtime_class(const ObjectFields& object) {
  const Field overhead = object.root["overhead"];
  const Field scheduling = object.root["scheduling"];
  return {object.name(), overhead["podFixed"].resources(), scheduling["nodeSelector"].labels(),
          scheduling["tolerations"].list(decode_toleration)};
}

LimitRange decode_limit_range(const ObjectFields& object) {
  LimitRange range{object.name_space(), object.name()};
  object.spec["limits"].for_each([&](const Field& field) {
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

std::unique_ptr<DisruptionBudget> decode_budget(const ObjectFields& object) {
  auto budget = std::make_unique<DisruptionBudget>(DisruptionBudget{
      object.name_space(), object.name(), decode_label_selector(object.spec["selector"]).value_or(LabelSelector{}),
      object.status["disruptionsAllowed"].int32()});
  object.status["disruptedPods"].for_each_member(
      [&](std::string_view pod, const Field& /*time*/) { budget->disrupted_pods.emplace_back(pod); });
  budget->has_selector = static_cast<bool>(object.spec["selector"]);
  budget->min_available = decode_threshold(object.spec["minAvailable"]);
  budget->max_unavailable = decode_threshold(object.spec["maxUnavailable"]);
  if (budget->min_available && budget->max_unavailable)
    object.spec.fail("must not have both minAvailable and maxUnavailable");
  budget->always_lets_unhealthy_go = object.spec["unhealthyPodEvictionPolicy"].text() == "AlwaysAllow";
  // The API server gives a new budget a status of zeros.
  if (object.status["observedGeneration"] || object.status["expectedPods"].int32() > 0 ||
      budget->disruptions_allowed > 0) {
    budget->status = {object.status["currentHealthy"].int32(), object.status["desiredHealthy"].int32()};
  }
  return budget;
}

Gang decode_gang(const ObjectFields& object) {
  const Field annotations = object.metadata["annotations"];
  return {object.name_space(), object.name(), object.spec["minMember"].int32(0),
          annotations["berth/topology-key"].symbol()};
}

Gang decode_upstream_gang(const ObjectFields& object) {
  const Field policy = object.spec["schedulingPolicy"];
  const Field all_or_nothing = policy["gang"];
  if (!all_or_nothing && !policy["basic"]) policy.fail("must have gang or basic");
  Gang gang{object.name_space(), object.name(), all_or_nothing ? all_or_nothing["minCount"].int32(1) : 0};
  const Field constraints = object.spec["schedulingConstraints"];
  constraints["topology"].for_each([&](const Field& item) {
    if (!std::exchange(gang.topology_key, item["key"].required_symbol()).empty()) item.fail("only one key is allowed");
  });
  return gang;
}

/// Kinds that berth does not model, but that someone who passes them may think it does.
std::optional<Object> decode_unmodelled(const ObjectFields& object, std::string_view group, std::string_view kind) {
  const auto remark = [&](std::string_view text) {
    return Remark{fmt::format("{}: {}", object.context.origin.to_string(), text)};
  };
  if (group.empty() && kind == "ResourceQuota") return Quota{object.name_space()};
  if (group == "kustomize.config.k8s.io") return remark("a Kustomization is not applied; pipe in `kubectl kustomize`");
  if (group == "kubescheduler.config.k8s.io")
    return remark("a scheduler's configuration is ignored, unless given with --config");
  // In a dump, an autoscaler has already had its say.
  if ((group == "batch" && kind == "CronJob") ||
      (group == "autoscaling" && kind == "HorizontalPodAutoscaler" && !object.is_from_server()) ||
      (group.find('.') != std::string_view::npos && seems_to_make_pods(object.spec))) {
    return UnseenPods{describe_object(object.root, object.context)};
  }
  refuse_misspelt_kind(object.root, group, kind);
  return std::nullopt;
}

std::optional<Object> decode_kind(const ObjectFields& object, std::string_view group, std::string_view kind) {
  if (group.empty()) {
    if (kind == "Pod") return decode_pod_object(object);
    if (kind == "Node") return decode_node(object);
    if (kind == "Namespace") return Namespace{object.name(), object.metadata["labels"].labels()};
    if (kind == "Service") return Service{object.name_space(), object.name(), object.spec["selector"].labels()};
    if (kind == "LimitRange") return decode_limit_range(object);
  }
  if (group == "scheduling.k8s.io" && kind == "PriorityClass") return decode_priority_class(object);
  if (group == "node.k8s.io" && kind == "RuntimeClass") return decode_runtime_class(object);
  if (const OwnerKind owner = owner_kind(group, kind); owner != OwnerKind::kOther)
    return decode_workload(object, owner);
  if (group == "policy" && kind == "PodDisruptionBudget") return decode_budget(object);
  if (kind == "PodGroup" && (group == "scheduling.x-k8s.io" || group == "scheduling.volcano.sh"))
    return decode_gang(object);
  if (kind == "PodGroup" && group == "scheduling.k8s.io") return decode_upstream_gang(object);
  if (auto storage = decode_storage(group, kind, object.root, object.context.default_namespace))
    return std::make_unique<StorageObject>(std::move(*storage));
  return decode_unmodelled(object, group, kind);
}

}  // namespace

std::optional<Object> decode_object(const Field& root, const DecodeContext& context) {
  const std::string_view kind = kind_of(root, context);
  const Field version = root["apiVersion"];
  const bool inherits = !root["kind"] && !version;
  return decode_kind({root, context}, group_of(inherits ? context.list_api_version : version.required_text()), kind);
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
