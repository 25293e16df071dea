#include "tests/simulation/fake_api.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "host/base/json.h"

namespace berth::simulation {
namespace {

using kube::Reply;

/// Empty if it is absent or null.
std::string text_at(const kube::Request& request, std::string_view pointer) {
  static simdjson::dom::parser parser;
  std::string_view text;
  return parser.parse(request.body).at_pointer(pointer).get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

std::string json_of(const FakePod& pod) {
  const auto when = [](bool holds, const std::string& text) { return holds ? text : ""; };
  const std::string conditions =
      pod.is_victim ? R"({"type":"DisruptionTarget","status":"True","reason":"PreemptionByScheduler"})"
                    : when(!pod.reason.empty(),
                           fmt::format(R"({{"type":"PodScheduled","status":"False","reason":"{}","message":{}}})",
                                       pod.reason, to_text(pod.message)));
  return fmt::format(
      R"({{"metadata":{{"namespace":"default","name":"{}","uid":"{}","resourceVersion":"{}",)"
      R"("labels":{{"apart":"{}","scheduling.x-k8s.io/pod-group":"{}"}},{})"
      R"("ownerReferences":[{{"apiVersion":"apps/v1","kind":"ReplicaSet","name":"set","controller":true}}]}},)"
      R"("spec":{{"nodeName":"{}","priority":{},{}"containers":[{{"resources":{{"requests":{{"cpu":"{}"}}}}}}]}},)"
      R"("status":{{"nominatedNodeName":"{}","conditions":[{}]}}}})",
      pod.name, pod.created, pod.version, pod.keeps_apart, pod.gang,
      when(pod.terminating, R"("deletionTimestamp":"2025-01-01T00:00:00Z",)"), pod.node, pod.priority,
      when(pod.keeps_apart, R"("affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":)"
                            R"([{"topologyKey":"host","labelSelector":{"matchLabels":{"apart":"true"}}}]}},)"),
      pod.cpus, pod.nominated, conditions);
}

}  // namespace

void FakeApi::record(const std::string& collection, const std::string& name, const std::string& json, bool is_deleted) {
  collections_[collection][name] = json;
  if (is_deleted) collections_[collection].erase(name);
  history.push_back({version() + 1, collection,
                     fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", is_deleted ? "DELETED" : "MODIFIED", json)});
}

void FakeApi::put(FakePod pod) {
  pod.version = version() + 1;
  if (pod.created == 0) pod.created = pod.version;
  record(kPodsPath, pod.name, json_of(pod), false);
  pods[pod.name] = pod;
}

void FakeApi::erase_pod(const std::string& name) {
  FakePod pod = pods.extract(name).mapped();
  pod.version = version() + 1;
  record(kPodsPath, pod.name, json_of(pod), true);
}

void FakeApi::put(const std::string& name, FakeNode node) {
  nodes[name][version() + 1] = node;
  record(kNodesPath, name,
         fmt::format(R"({{"metadata":{{"name":"{0}","resourceVersion":"{1}","labels":{{"host":"{0}"}}}},)"
                     R"("spec":{{"unschedulable":{2},"taints":[{3}]}},)"
                     R"("status":{{"allocatable":{{"cpu":"{4}","pods":"100"}}}}}})",
                     name, version() + 1, node.cordoned, node.tainted ? R"({"key":"k","effect":"NoSchedule"})" : "",
                     node.cpus),
         !node.exists);
}

void FakeApi::put_gang(const std::string& name, int size) {
  record("/apis/scheduling.x-k8s.io/v1alpha1/podgroups", name,
         fmt::format(
             R"({{"metadata":{{"namespace":"default","name":"{}","resourceVersion":"{}"}},"spec":{{"minMember":{}}}}})",
             name, version() + 1, size),
         false);
}

Reply FakeApi::serve(const kube::Request& request) {
  if (request.path.find("/leases") != std::string::npos) return serve_lease(request);
  if (request.path.find("/events") != std::string::npos) return {201};
  if (request.body.empty()) return list(request.path.substr(0, request.path.find('?')));
  return serve_pod(request);
}

Reply FakeApi::list(const std::string& collection) {
  std::string items;
  for (const auto& [name, json] : collections_[collection]) items += (items.empty() ? "" : ",") + json;
  return {200, fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},"items":[{}]}})", version(), items)};
}

Reply FakeApi::serve_lease(const kube::Request& request) {
  if (!request.body.empty()) {
    const std::string current = lease_version_ == 0 ? "" : std::to_string(lease_version_);
    if (text_at(request, "/metadata/resourceVersion") != current) return {Reply::kConflict};
    ++lease_version_;
    lease_holder = text_at(request, "/spec/holderIdentity");
  }
  if (lease_version_ == 0) return {Reply::kNotFound};
  return {200, fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},)"
                           R"("spec":{{"holderIdentity":"{}","leaseDurationSeconds":15}}}})",
                           lease_version_, lease_holder)};
}

Reply FakeApi::serve_pod(const kube::Request& request) {
  const std::string tail = request.path.substr(std::string_view("/api/v1/namespaces/default/pods/").size());
  const auto found = pods.find(tail.substr(0, tail.find('/')));
  if (found == pods.end()) return {Reply::kNotFound};
  FakePod pod = found->second;
  const auto breaks = [&](std::string_view pointer, Version actual) {
    const std::string stated = text_at(request, pointer);
    return !stated.empty() && stated != std::to_string(actual);
  };
  if (breaks("/metadata/uid", pod.created) || breaks("/preconditions/uid", pod.created) ||
      breaks("/metadata/resourceVersion", pod.version)) {
    return {Reply::kConflict};
  }

  if (tail.ends_with("/binding")) {
    if (!pod.node.empty()) return {Reply::kConflict};
    pod.node = text_at(request, "/target/name");
    pod.reason.clear();
    on_bind(found->second, pod.node);
  } else if (!tail.ends_with("/status")) {
    if (!std::exchange(pod.terminating, true)) on_evict(pod);
  } else if (text_at(request, "/status/conditions/0/type") == "DisruptionTarget") {
    pod.is_victim = true;
  } else {
    pod.reason = text_at(request, "/status/conditions/0/reason");
    pod.message = text_at(request, "/status/conditions/0/message");
    pod.nominated = text_at(request, "/status/nominatedNodeName");
  }
  // A write that changes nothing makes no new version.
  if (json_of(pod) != json_of(found->second)) put(pod);
  return {200};
}

}  // namespace berth::simulation
