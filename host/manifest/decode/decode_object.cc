#include "host/manifest/decode/decode_object.h"

#include <fmt/format.h>

#include "host/manifest/decode/decode_custom_resource.h"
#include "host/manifest/decode/decode_devices.h"
#include "host/manifest/decode/decode_gang.h"
#include "host/manifest/decode/decode_node.h"
#include "host/manifest/decode/decode_pod.h"
#include "host/manifest/decode/decode_policy.h"
#include "host/manifest/decode/decode_queues.h"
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

using Decoder = std::optional<Object> (*)(const ObjectFields&);

template <auto Decode>
std::optional<Object> as_object(const ObjectFields& object) {
  return Decode(object);
}

Service decode_service(const ObjectFields& object) {
  return {object.name_space(), object.name(), object.spec["selector"].labels()};
}

Remark remark_on(const ObjectFields& object, std::string_view text) {
  return {fmt::format("{}: {}", object.context.origin.to_string(), text)};
}

Remark decode_kustomization(const ObjectFields& object) {
  return remark_on(object, "a Kustomization is not applied; pipe in `kubectl kustomize`");
}

Remark decode_stray_configuration(const ObjectFields& object) {
  return remark_on(object, "a scheduler's configuration is ignored, unless given with --config");
}

std::optional<Object> decode_autoscaler(const ObjectFields& object) {
  // In a dump, it has already had its say.
  if (object.is_from_server()) return std::nullopt;
  return UnseenPods{describe_object(object.root, object.context)};
}

struct Kind {
  std::string_view group;
  std::string_view name;
  Decoder decode;
};

/// The commonest first. Workloads, storage, queues and operators' resources have tables of their own.
constexpr std::array kKinds{
    Kind{"", "Pod", as_object<decode_pod_object>},
    Kind{"", "Node", as_object<decode_node>},
    Kind{"", "Service", as_object<decode_service>},
    Kind{"", "Namespace", as_object<decode_namespace_object>},
    Kind{"", "LimitRange", as_object<decode_limit_range>},
    Kind{"", "ResourceQuota", as_object<decode_quota>},
    Kind{"", "ConfigMap", decode_queue_config_map},
    Kind{"batch", "CronJob", decode_cron_job},
    Kind{"policy", "PodDisruptionBudget", as_object<decode_budget>},
    Kind{"node.k8s.io", "RuntimeClass", as_object<decode_runtime_class>},
    Kind{"scheduling.k8s.io", "PriorityClass", as_object<decode_priority_class>},
    Kind{"scheduling.k8s.io", "PodGroup", as_object<decode_upstream_gang>},
    Kind{"scheduling.k8s.io", "Workload", as_object<decode_workload_gangs>},
    Kind{"scheduling.x-k8s.io", "PodGroup", as_object<decode_coscheduling_gang>},
    Kind{"scheduling.volcano.sh", "PodGroup", as_object<decode_volcano_gang>},
    Kind{"autoscaling", "HorizontalPodAutoscaler", decode_autoscaler},
    Kind{"kustomize.config.k8s.io", "Kustomization", as_object<decode_kustomization>},
    Kind{"kustomize.config.k8s.io", "Component", as_object<decode_kustomization>},
    Kind{"kubescheduler.config.k8s.io", "KubeSchedulerConfiguration", as_object<decode_stray_configuration>},
};

std::optional<Object> decode_kind(const ObjectFields& object, std::string_view group, std::string_view kind) {
  for (const Kind& each : kKinds) {
    if (each.name == kind && each.group == group) return each.decode(object);
  }
  if (const OwnerKind owner = owner_kind(group, kind); owner != OwnerKind::kOther)
    return decode_workload(object, owner);
  if (group == "resource.k8s.io") return decode_device_object(object, kind);
  if (group == "kueue.x-k8s.io") return decode_queue_object(object, kind);
  if (group == "config.kueue.x-k8s.io" && kind == "Configuration") return decode_queue_settings(object.root);
  if (auto storage = decode_storage(group, kind, object.root, object.context.default_namespace))
    return std::make_unique<StorageObject>(std::move(*storage));
  refuse_misspelt_kind(object.root, group, kind);
  // The group of a custom resource has a dot.
  return group.find('.') != std::string_view::npos ? decode_custom_resource(object, group, kind) : std::nullopt;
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
