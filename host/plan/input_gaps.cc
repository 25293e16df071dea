#include "host/plan/input_gaps.h"

#include <fmt/format.h>

#include "host/base/text.h"

namespace berth::plan {
namespace {

bool selects_namespaces_by_label(const PodSpec& spec) {
  return std::ranges::any_of(spec.pod_affinity, [](const AffinityTerm& term) {
    return term.namespace_selector && std::ranges::any_of(term.namespace_selector->requirements, [](const auto& each) {
             return each.key != names::kNamespaceName;
           });
  });
}

}  // namespace

std::vector<std::string> find_gaps(const Cluster& cluster) {
  std::vector<std::string> gaps;
  if (cluster.nodes.empty()) {
    gaps.emplace_back("the input has no nodes; `kubectl get nodes -o json` gives a cluster's");
  } else if (std::ranges::none_of(cluster.pods, [](const Pod& pod) { return pod.holds_node() || pod.is_what_if; })) {
    gaps.emplace_back("the input has no running pods, so every node counts as empty");
  }
  const Storage& storage = *cluster.storage;
  const auto orphans = std::ranges::count_if(storage.claims, [&](const auto& entry) {
    return entry.second.is_bound() && storage.volume_of(entry.second) == nullptr;
  });
  if (orphans > 0)
    gaps.push_back(fmt::format("the input lacks the PersistentVolumes of {}", counted(orphans, "bound claim")));
  if (cluster.namespaces.empty() && std::ranges::any_of(cluster.pods, selects_namespaces_by_label, &Pod::spec)) {
    gaps.emplace_back("a pod has a namespaceSelector, but the input has no Namespaces for it to match");
  }
  return gaps;
}

}  // namespace berth::plan
