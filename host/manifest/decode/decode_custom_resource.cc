#include "host/manifest/decode/decode_custom_resource.h"

#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "host/manifest/decode/decode_object.h"
#include "host/manifest/decode/decode_workload.h"
#include "host/manifest/decode/operator_kinds.h"
#include "host/model/decision.h"

namespace berth {
namespace {

/// Calls `visit(key, field)` for what lies at the end of the path. The key is that of a member which `*` stood for.
void for_each_at(const Field& field, std::string_view path,
                 absl::FunctionRef<void(std::string_view, const Field&)> visit, std::string_view key = "") {
  if (path.empty()) return visit(key, field);
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (step != "*") return for_each_at(field[step], rest, visit, key);
  if (field.is_list()) return field.for_each([&](const Field& item) { for_each_at(item, rest, visit); });
  field.for_each_member([&](std::string_view name, const Field& member) { for_each_at(member, rest, visit, name); });
}

/// Whether some member, at most so deep, is one that `is_sought(key, value)`.
bool has_member(const Field& field, absl::FunctionRef<bool(std::string_view, const Field&)> is_sought, int depth = 24) {
  bool found = false;
  if (depth > 0 && field.is_list())
    field.for_each([&](const Field& item) { found = found || has_member(item, is_sought, depth - 1); });
  if (depth > 0 && field.is_object()) {
    field.for_each_member([&](std::string_view key, const Field& member) {
      found = found || is_sought(key, member) || has_member(member, is_sought, depth - 1);
    });
  }
  return found;
}

/// It has one pod, which stands for all that it would make.
Object unmodelled(const ObjectFields& object, std::string_view kind, std::string_view why) {
  auto workload =
      std::make_unique<Workload>(start_workload(object, {OwnerKind::kOther, Symbol(object.name_or_prefix())}, kind));
  workload->replicas = 1;
  workload->pod_spec = std::make_shared<const PodSpec>(PodSpec{.containers = {{}}});
  workload->refusal = not_modelled(why);
  return workload;
}

Workload decode_set(const ObjectFields& object, const OperatorKind& kind, Symbol name, const Field& pod_template) {
  const std::string_view resource = object.name_or_prefix();
  Workload set = start_workload(
      object,
      {OwnerKind::kOther, Symbol(fmt::format("{}{}{}", resource, resource.ends_with('-') ? "" : "-", name.text()))},
      kind.kind);
  decode_template(object, pod_template, set, [&](PodSpec& spec) {
    // A Volcano Job passes these on to its tasks.
    if (spec.priority_class.empty()) spec.priority_class = object.spec["priorityClassName"].symbol();
    if (spec.scheduler_name == names::kDefaultScheduler && object.spec["schedulerName"])
      spec.scheduler_name = object.spec["schedulerName"].symbol();
  });
  set.gang_role = name;
  set.resource = Symbol(resource);
  set.pod_labels[Symbol(kind.name_label)] = Symbol(resource);
  if (!kind.set_label.empty()) set.pod_labels[Symbol(kind.set_label)] = name;
  return set;
}

WorkloadGroup decode_group(const ObjectFields& object, const OperatorKind& kind, const Field& spec) {
  WorkloadGroup group;
  for (const PodSetType& type : kind.sets) {
    for_each_at(spec, type.path, [&](std::string_view key, const Field& set) {
      const std::int64_t pods = type.count(set, spec);
      if (pods == 0) return;
      const std::string_view stated = !key.empty() ? key : type.name_field.empty() ? "" : set[type.name_field].text();
      Symbol name(absl::AsciiStrToLower(std::string(stated.empty() ? type.name : stated)));
      if (std::ranges::count(group.workloads, name, &Workload::gang_role) > 0)
        name = Symbol(fmt::format("{}{}", name.text(), group.workloads.size()));
      for_each_at(set, type.pod_template, [&](std::string_view /*key*/, const Field& pod_template) {
        group.workloads.emplace_back(decode_set(object, kind, name, pod_template)).replicas =
            static_cast<std::int32_t>(std::min<std::int64_t>(pods, INT32_MAX));
      });
    });
  }
  const Field run_policy = object.spec["runPolicy"];
  if (object.is_from_server() && (object.spec["suspend"].flag() || run_policy["suspend"].flag())) {
    for (Workload& each : group.workloads) each.suspended_replicas = each.replicas;
  }
  if (kind.gang != nullptr)
    group.gang = kind.gang(object, Symbol(fmt::format("{}/{}", kind.kind, object.name_or_prefix())), group.workloads);
  return group;
}

std::optional<Object> decode_known(const ObjectFields& object, const OperatorKind& kind) {
  for (const std::string_view key : kind.unmodelled_keys) {
    if (has_member(object.root, [&](std::string_view each, const Field& /*value*/) { return each == key; }))
      return unmodelled(object, kind.kind, fmt::format("the {} has {}", kind.kind, key));
  }
  std::optional<Object> decoded;
  for_each_at(object.root, kind.spec, [&](std::string_view /*key*/, const Field& spec) {
    // A RayJob may use a cluster that exists.
    if (!spec && object.spec["clusterSelector"]) return;
    auto group = std::make_unique<WorkloadGroup>(decode_group(object, kind, spec));
    if (group->workloads.empty() && !spec["replicas"]) spec.fail("has no pods, or has them under a misspelt field");
    decoded = std::move(group);
  });
  return decoded;
}

bool is_pod_template(std::string_view key, const Field& value) {
  return ((key == "containers" || key == "steps") && value.is_list() &&
          has_member(
              value, [](std::string_view each, const Field&) { return each == "image"; }, 2)) ||
         ((key == "container" || key == "script") && value.is_object() && value["image"]) || key == "runtimeRef";
}

}  // namespace

std::optional<Object> decode_custom_resource(const ObjectFields& object, std::string_view group,
                                             std::string_view kind) {
  if (const OperatorKind* known = find_operator_kind(group, kind)) {
    try {
      return decode_known(object, *known);
    } catch (const FieldError&) {
      // The API server checks such a template only once a pod is made from it.
      if (object.is_from_server()) return std::nullopt;
      throw;
    }
  }
  // A dump has the pods that its operators have made. A policy has only patterns for them.
  if (object.is_from_server() || group.ends_with("kyverno.io") || group.ends_with("gatekeeper.sh") ||
      group.ends_with(".k8s.io"))
    return std::nullopt;
  if (has_member(object.root, is_pod_template))
    return unmodelled(object, kind, fmt::format("berth does not know which pods a {} makes", kind));
  const auto is_count = [](std::string_view key, const Field& /*value*/) {
    return key == "replicas" || key == "instances";
  };
  if (has_member(object.spec, is_count, 4)) return UnseenPods{describe_object(object.root, object.context)};
  return std::nullopt;
}

}  // namespace berth
