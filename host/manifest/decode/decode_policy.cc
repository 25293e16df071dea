#include "host/manifest/decode/decode_policy.h"

#include "host/base/input_error.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/model/selector_syntax.h"

namespace berth {
namespace {

Labels decode_node_selector(const Field& annotation) {
  Labels labels;
  if (annotation.text().empty()) return labels;
  try {
    for (const Requirement& each : parse_selector(annotation.text()).requirements) {
      if (each.op != Operator::kIn || each.values.size() != 1) annotation.fail("must be a list of KEY=VALUE");
      labels[each.key] = each.values.front();
    }
  } catch (const InputError& error) {
    annotation.fail(error.what());
  }
  return labels;
}

ResourceQuota::Scope decode_scope(const Field& name, Operator op, std::vector<Symbol> values) {
  name.one_of<bool>({{"Terminating", true},
                     {"NotTerminating", true},
                     {"BestEffort", true},
                     {"NotBestEffort", true},
                     {"PriorityClass", true},
                     {"CrossNamespacePodAffinity", true},
                     {"VolumeAttributesClass", true}});
  return {name.symbol(), op, std::move(values)};
}

}  // namespace

Namespace decode_namespace_object(const ObjectFields& object) {
  const Field annotations = object.metadata["annotations"];
  Namespace decoded{object.name(), object.metadata["labels"].labels()};
  try {
    decoded.node_selector = decode_node_selector(annotations["openshift.io/node-selector"]);
    decoded.limits_daemon_sets = !decoded.node_selector.empty();
    decoded.node_selector.fill_from(decode_node_selector(annotations["scheduler.alpha.kubernetes.io/node-selector"]));
  } catch (const FieldError&) {
    if (!object.is_from_server()) throw;
    // The API server stores any text there, and then admits no pod. No node has this label.
    decoded.node_selector[Symbol("the namespace's malformed node selector")] = {};
  }
  return decoded;
}

std::unique_ptr<ResourceQuota> decode_quota(const ObjectFields& object) {
  using enum Operator;
  auto quota = std::make_unique<ResourceQuota>(ResourceQuota{
      object.name_space(), object.name(), object.spec["hard"].resources(), object.status["used"].resources()});
  object.spec["scopes"].for_each([&](const Field& name) { quota->scopes.push_back(decode_scope(name, kExists, {})); });
  const Field selector = object.spec["scopeSelector"];
  selector["matchExpressions"].for_each([&](const Field& each) {
    const auto op = each["operator"].one_of<Operator>(
        {{"In", kIn}, {"NotIn", kNotIn}, {"Exists", kExists}, {"DoesNotExist", kDoesNotExist}});
    quota->scopes.push_back(decode_scope(each["scopeName"], op, each["values"].symbols()));
  });
  return quota;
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
    LimitRange::Item item{type == "Pod", field["min"].stored_resources(), field["max"].stored_resources(),
                          field["maxLimitRequestRatio"].stored_resources()};
    if (!item.for_whole_pod) {
      item.default_limits = field["default"].stored_resources();
      item.default_limits.fill_from(item.max);
      item.default_requests = field["defaultRequest"].stored_resources();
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
  budget->min_available = decode_int_or_percent(object.spec["minAvailable"], 100);
  budget->max_unavailable = decode_int_or_percent(object.spec["maxUnavailable"], 100);
  if (budget->min_available && budget->max_unavailable)
    object.spec.fail("must not have both minAvailable and maxUnavailable");
  budget->always_lets_unhealthy_go = object.spec["unhealthyPodEvictionPolicy"].text() == "AlwaysAllow";
  // The API server gives a new budget a status of zeros.
  if (object.status["observedGeneration"] || object.status["expectedPods"].int32() > 0 ||
      budget->disruptions_allowed > 0) {
    budget->status = {object.status["currentHealthy"].int32(), object.status["desiredHealthy"].int32()};
    object.status["conditions"].for_each(
        [&](const Field& each) { budget->status->has_failed |= each["reason"].text() == "SyncFailed"; });
  }
  return budget;
}

}  // namespace berth
