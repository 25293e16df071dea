// Prints what berth's model holds of each pending pod in a file, as a line of JSON.
#include <nlohmann/json.hpp>

#include <iostream>
#include <set>

#include "host/manifest/load.h"
#include "host/model/requests.h"
#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

nlohmann::json outline(const Pod& pod, const Storage& storage) {
  const PodSpec& spec = pod.spec();
  nlohmann::json json{
      {"name", pod.name}, {"owner", kind_name(pod.pod_template->owner.kind)}, {"claims", nlohmann::json::array()}};
  for (const auto& [key, value] : pod.pod_template->labels) json["labels"][std::string(key.text())] = value.text();
  for (const auto& [name, amount] : total_requests(spec, RequestUse::kFilter))
    json["requests"][std::string(name.text())] = amount.to_string();
  std::set<nlohmann::json> tolerations;
  for (const Toleration& each : spec.tolerations) {
    tolerations.insert(
        nlohmann::json{each.key.text(), each.value.text(), each.any_value, each.effect, each.seconds.value_or(-1)});
  }
  json["tolerations"] = tolerations;
  for (const Symbol node : spec.node_affinity.named_nodes().value_or(std::vector<Symbol>{}))
    json["nodes"].push_back(node.text());
  for (const HostPort& port : spec.host_ports) json["ports"].push_back(port.port);
  for (const Volume& volume : spec.volumes) {
    const VolumeClaim& claim = storage.claims.at({pod.pod_template->name_space, claim_name(pod, volume)});
    json["claims"].push_back({claim.name.text(), claim.spec.storage_class.text(), claim.spec.size.value().to_string(),
                              claim.spec.access_modes});
  }
  return json;
}

}  // namespace
}  // namespace berth

int main(int argc, char** argv) {
  try {
    const berth::Cluster cluster = berth::load_cluster({{argv + 1, argv + argc}}).cluster;
    for (const berth::Pod* pod : cluster.queue()) std::cout << berth::outline(*pod, *cluster.storage) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
