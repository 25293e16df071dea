#include "host/extender/objects_json.h"

#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

void set_resources(nlohmann::json& list, const std::vector<Container>& containers) {
  for (std::size_t index = 0; index < containers.size(); ++index) {
    for (const auto& [field, amounts] :
         {std::pair{"requests", &containers[index].requests}, {"limits", &containers[index].limits}}) {
      for (const auto& [name, quantity] : *amounts) {
        nlohmann::json& stated = list[index]["resources"][field][std::string(name.text())];
        if (!stated.is_string()) stated = quantity.to_string();
      }
    }
  }
}

/// As the StatefulSet controller does, in place of the template's volumes of the same names.
void add_claim_volumes(nlohmann::json& spec, const Pod& pod) {
  for (const Volume& volume : pod.spec().volumes) {
    if (volume.kind != Volume::Kind::kClaimTemplate) continue;
    nlohmann::json& volumes = spec["volumes"];
    const nlohmann::json name = volume.name.text();
    const auto stated =
        std::find_if(volumes.begin(), volumes.end(), [&](nlohmann::json& each) { return each["name"] == name; });
    if (stated != volumes.end()) volumes.erase(stated);
    volumes.push_back({{"name", name}, {"persistentVolumeClaim", {{"claimName", claim_name(pod, volume).text()}}}});
  }
}

}  // namespace

nlohmann::json pod_json(const Pod& pod) {
  const PodTemplate& from = *pod.pod_template;
  nlohmann::json json = nlohmann::json::parse(from.original->json);
  json["apiVersion"] = "v1";
  json["kind"] = "Pod";
  nlohmann::json& metadata = json["metadata"];
  metadata["name"] = pod.name;
  metadata["namespace"] = from.name_space.text();
  if (!metadata["uid"].is_string()) metadata["uid"] = pod.full_name();
  for (const auto& [key, value] : from.labels) metadata["labels"][std::string(key.text())] = value.text();
  nlohmann::json& spec = json["spec"];
  spec["priority"] = from.priority;
  spec["schedulerName"] = pod.spec().scheduler_name.text();
  add_claim_volumes(spec, pod);
  set_resources(spec["containers"], pod.spec().containers);
  if (!pod.spec().init_containers.empty()) set_resources(spec["initContainers"], pod.spec().init_containers);
  return json;
}

nlohmann::json node_json(const Node& node) {
  nlohmann::json json = nlohmann::json::parse(node.original->json);
  nlohmann::json& metadata = json["metadata"];
  if (metadata["name"] != node.name.text()) metadata.erase("uid");
  metadata["name"] = node.name.text();
  metadata.erase("labels");
  for (const auto& [key, value] : node.labels) metadata["labels"][std::string(key.text())] = value.text();
  return json;
}

}  // namespace berth
