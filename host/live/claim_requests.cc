#include "host/live/claim_requests.h"

#include <fmt/format.h>

#include "host/base/json.h"

namespace berth::live {
namespace {

kube::Request claim_patch(WatchedClaim watched, std::string_view subresource, Json fields) {
  fields["metadata"]["resourceVersion"] = watched.version;
  return {"PATCH",
          fmt::format("/apis/resource.k8s.io/v1/namespaces/{}/resourceclaims/{}{}", watched.claim.key.first.text(),
                      watched.claim.key.second, subresource),
          to_text(fields), kube::kStrategicPatch};
}

Json json_of_terms(const NodeRule& rule) {
  constexpr std::array kOperators{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};
  Json terms = Json::array();
  for (const NodeSelectorTerm& term : rule) {
    Json& json = terms.emplace_back(Json::object());
    for (const auto& [key, list] : {std::pair("matchExpressions", &term.on_labels), {"matchFields", &term.on_name}}) {
      for (const Requirement& each : *list) {
        json[key].push_back({{"key", each.key},
                             {"operator", kOperators.at(static_cast<std::size_t>(each.op))},
                             {"values", each.values}});
      }
    }
  }
  return {{"nodeSelectorTerms", terms}};
}

/// What drivers are to be told: the classes' configurations, and then those of the claim that apply.
Json json_of_configs(const ClaimSpec& spec, const Allocation& allocation, const Devices& devices) {
  std::vector<std::pair<const DeviceRequest*, const DeviceAsk*>> chosen;
  for (const DeviceRequest& request : spec.requests) {
    const auto ask = std::ranges::find_first_of(allocation.results, request.asks, {}, &Allocation::Result::request,
                                                &DeviceAsk::full_name);
    if (ask != allocation.results.end())
      chosen.emplace_back(&request, &*std::ranges::find(request.asks, ask->request, &DeviceAsk::full_name));
  }
  Json configs = Json::array();
  for (const auto& [request, ask] : chosen) {
    for (const std::string& each : devices.classes.at(ask->device_class).configs) {
      Json& config = configs.emplace_back(Json::parse(each));
      config["source"] = "FromClass";
      config["requests"] = Json::array({ask->full_name});
    }
  }
  for (const ClaimSpec::Config& each : spec.configs) {
    if (std::ranges::any_of(chosen,
                            [&](const auto& pair) { return pair.first->is_listed(*pair.second, each.requests); }))
      configs.emplace_back(Json::parse(each.json))["source"] = "FromClaim";
  }
  return configs;
}

Json json_of_allocation(const ClaimSpec& spec, const Allocation& allocation, const Devices& devices) {
  Json json{{"devices", {{"results", Json::array()}, {"config", json_of_configs(spec, allocation, devices)}}}};
  for (const auto& [request, id, is_admin] : allocation.results) {
    Json& result = json["devices"]["results"].emplace_back(
        Json{{"request", request}, {"driver", id.driver}, {"pool", id.pool}, {"device", id.device}});
    if (is_admin) result["adminAccess"] = true;
  }
  if (allocation.node_selector) json["nodeSelector"] = json_of_terms(*allocation.node_selector);
  return json;
}

}  // namespace

kube::Request finalizer_patch(WatchedClaim watched) {
  return claim_patch(watched, "", {{"metadata", {{"finalizers", Json::array({kClaimFinalizer})}}}});
}

kube::Request reservation_patch(WatchedClaim watched, const CachedPod& pod, const Allocation* allocation,
                                const Devices& devices) {
  Json status{{"reservedFor", Json::array({{{"resource", "pods"}, {"name", pod.pod.name}, {"uid", pod.uid}}})}};
  if (allocation != nullptr) status["allocation"] = json_of_allocation(*watched.claim.spec, *allocation, devices);
  return claim_patch(watched, "/status", {{"status", status}});
}

kube::Request unreservation_patch(WatchedClaim watched, const std::string& pod_uid) {
  return claim_patch(watched, "/status",
                     {{"status", {{"reservedFor", Json::array({{{"$patch", "delete"}, {"uid", pod_uid}}})}}}});
}

kube::Request deallocation_patch(WatchedClaim watched) {
  return claim_patch(watched, "/status",
                     {{"status", {{"allocation", nullptr}, {"reservedFor", nullptr}, {"devices", nullptr}}}});
}

}  // namespace berth::live
