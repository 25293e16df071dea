#include "host/live/requests.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "host/base/text.h"

namespace berth::live {

kube::Request binding_for(const CachedPod& pod, const Extender* extender) {
  const std::string name = json_string(pod.pod.name);
  const std::string node = json_string(pod.holds.text());
  if (extender != nullptr) {
    return {.method = "POST",
            .path = "/" + extender->bind_verb,
            .body = fmt::format(R"({{"PodName":{},"PodNamespace":{},"PodUID":{},"Node":{}}})", name,
                                json_string(pod.pod.pod_template->name_space.text()), json_string(pod.uid), node),
            .timeout = extender->timeout,
            .elsewhere = &extender->server};
  }
  return {"POST", pod.path() + "/binding",
          fmt::format(R"({{"apiVersion":"v1","kind":"Binding","metadata":{{"name":{},"uid":{},"resourceVersion":{}}},)"
                      R"("target":{{"kind":"Node","name":{}}}}})",
                      name, json_string(pod.uid), json_string(pod.version), node)};
}

/// Go matches keys without regard to case.
kube::Reply with_extenders_error(kube::Reply reply) {
  simdjson::dom::parser parser;
  simdjson::dom::object result;
  if (!reply.ok()) return reply;
  if (parser.parse(reply.body).get(result) != simdjson::SUCCESS)
    return {.body = "the extender's reply is not a JSON object"};
  std::string_view error;
  if (result.at_key_case_insensitive("error").get(error) != simdjson::SUCCESS || error.empty()) return reply;
  return {kube::Reply::kInvalid, std::string(error)};
}

kube::Request condition_patch(const CachedPod& pod, const ScheduledCondition& condition, absl::Time date) {
  const std::string transition =
      !pod.condition.reason.empty() ? "" : fmt::format(R"(,"lastTransitionTime":"{}")", kube::whole_second_time(date));
  return {"PATCH", pod.path() + "/status",
          fmt::format(
              R"({{"metadata":{{"resourceVersion":{}}},"status":{{"nominatedNodeName":{},"conditions":[)"
              R"({{"type":"PodScheduled","status":"False","reason":{},"message":{},"observedGeneration":{}{}}}]}}}})",
              json_string(pod.version), condition.nominated.empty() ? "null" : json_string(condition.nominated.text()),
              json_string(condition.reason.text()), json_string(condition.message), pod.generation, transition),
          kube::kStrategicPatch};
}

}  // namespace berth::live
