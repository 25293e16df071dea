#include "host/live/claim_requests.h"

#include <fmt/format.h>

#include "host/base/json.h"

namespace berth::live {
namespace {

constexpr std::string_view kProtobuf = "application/vnd.kubernetes.protobuf";

std::string path_of(const ClaimKey& key) {
  return fmt::format("/apis/resource.k8s.io/v1/namespaces/{}/resourceclaims/{}", key.first.text(), key.second);
}

kube::Request status_patch(WatchedClaim watched, const Json& status) {
  return {"PATCH", path_of(watched.claim.key) + "/status",
          to_text({{"metadata", {{"resourceVersion", watched.version}}}, {"status", status}}), kube::kStrategicPatch};
}

/// Of protobuf, with a number below 16, that holds a string or a message.
std::string protobuf_field(unsigned number, std::string_view bytes) {
  std::string field(1, static_cast<char>(number << 3U | 2U));
  std::size_t length = bytes.size();
  for (; length > 0x7FU; length >>= 7U) field += static_cast<char>(length | 0x80U);
  return (field += static_cast<char>(length)).append(bytes);
}

std::string_view take_protobuf_field(std::string_view& message) {
  std::size_t start = 1;
  std::size_t length = 0;
  for (unsigned byte = 0x80U, shift = 0; byte > 0x7FU && start < message.size() && shift < 32; shift += 7) {
    byte = static_cast<unsigned char>(message[start++]);
    length |= std::size_t{byte & 0x7FU} << shift;
  }
  const std::string_view bytes = message.substr(std::min(start, message.size()), length);
  message.remove_prefix(std::min(start + length, message.size()));
  return bytes;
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

kube::Request read_for_finalizer(const ClaimKey& key) { return {.path = path_of(key), .accept = kProtobuf}; }

kube::Request add_finalizer(const kube::Reply& read, const ClaimKey& key, const std::string& version) {
  enum Number : std::uint8_t { kTypeMeta = 1, kObject = 2, kMetadata = 1, kResourceVersion = 6, kFinalizers = 14 };
  const std::string magic = read.body.substr(0, 4);
  std::string_view envelope = std::string_view(read.body).substr(magic.size());
  const std::string_view type_meta = take_protobuf_field(envelope);
  std::string object(take_protobuf_field(envelope));
  // A second copy of a message is merged into the first.
  object += protobuf_field(kMetadata,
                           protobuf_field(kResourceVersion, version) + protobuf_field(kFinalizers, kClaimFinalizer));
  return {"PUT", path_of(key), magic + protobuf_field(kTypeMeta, type_meta) + protobuf_field(kObject, object),
          kProtobuf};
}

kube::Request reservation_patch(WatchedClaim watched, const CachedPod& pod, const Allocation* allocation,
                                const Devices& devices) {
  Json status{{"reservedFor", Json::array({{{"resource", "pods"}, {"name", pod.pod.name}, {"uid", pod.uid}}})}};
  if (allocation != nullptr) status["allocation"] = json_of_allocation(*watched.claim.spec, *allocation, devices);
  return status_patch(watched, status);
}

kube::Request unreservation_patch(WatchedClaim watched, const std::string& pod_uid) {
  return status_patch(watched, {{"reservedFor", Json::array({{{"$patch", "delete"}, {"uid", pod_uid}}})}});
}

kube::Request deallocation_patch(WatchedClaim watched) {
  return status_patch(watched, {{"allocation", nullptr}, {"reservedFor", nullptr}, {"devices", nullptr}});
}

}  // namespace berth::live
