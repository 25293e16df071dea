#include "host/live/requests.h"

#include <simdjson.h>

#include "host/base/json.h"

namespace berth::live {

kube::Request binding_for(const CachedPod& pod, Symbol flavors, const Extender* extender) {
  if (extender != nullptr) {
    return {.method = "POST",
            .path = "/" + extender->bind_verb,
            .body = to_text({{"PodName", pod.pod.name},
                             {"PodNamespace", pod.pod.pod_template->name_space},
                             {"PodUID", pod.uid},
                             {"Node", pod.holds}}),
            .timeout = extender->timeout,
            .elsewhere = &extender->server};
  }
  Json metadata{{"name", pod.pod.name}, {"uid", pod.uid}, {"resourceVersion", pod.version}};
  // The API server copies it to the pod, where the next leader finds it.
  if (!flavors.empty()) metadata["annotations"][names::kFlavorsAnnotation] = flavors;
  return {"POST", pod.path() + "/binding",
          to_text({{"apiVersion", "v1"},
                   {"kind", "Binding"},
                   {"metadata", metadata},
                   {"target", {{"kind", "Node"}, {"name", pod.holds}}}})};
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
  Json scheduled{{"type", "PodScheduled"},
                 {"status", "False"},
                 {"reason", condition.reason},
                 {"message", condition.message},
                 {"observedGeneration", pod.generation}};
  if (pod.condition.reason.empty()) scheduled["lastTransitionTime"] = kube::whole_second_time(date);
  const Json status{{"nominatedNodeName", condition.nominated.empty() ? Json() : Json(condition.nominated)},
                    {"conditions", Json::array({scheduled})}};
  return {"PATCH", pod.path() + "/status",
          to_text({{"metadata", {{"resourceVersion", pod.version}}}, {"status", status}}), kube::kStrategicPatch};
}

kube::Request disruption_patch(const CachedPod& pod, const std::string& message, bool is_requeued, absl::Time date) {
  const Json condition{{"type", "DisruptionTarget"},
                       {"status", "True"},
                       {"reason", "PreemptionByScheduler"},
                       {"message", message},
                       {"lastTransitionTime", kube::whole_second_time(date)}};
  Json metadata{{"uid", pod.uid}};
  // A Job does not count a pod without it as failed. Its controller does the same when Kueue suspends it.
  if (is_requeued) metadata["$deleteFromPrimitiveList/finalizers"] = {"batch.kubernetes.io/job-tracking"};
  return {"PATCH", pod.path() + "/status",
          to_text({{"metadata", metadata}, {"status", {{"conditions", Json::array({condition})}}}}),
          kube::kStrategicPatch};
}

kube::Request job_suspension(const CachedPod& pod) {
  const PodTemplate& from = *pod.pod.pod_template;
  return {"PATCH",
          "/apis/batch/v1/namespaces/" + std::string(from.name_space.text()) + "/jobs/" +
              std::string(from.owner.name.text()),
          to_text({{"spec", {{"suspend", true}}}}), kube::kMergePatch};
}

kube::Request deletion_of(const CachedPod& pod) {
  return {"DELETE", pod.path(), to_text({{"preconditions", {{"uid", pod.uid}}}})};
}

}  // namespace berth::live
