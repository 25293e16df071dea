#include "host/plan/node_copies.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/manifest/workloads.h"
#include "host/plan/what_if.h"
#include "kernels/rules/key.h"

namespace berth::plan {
namespace {

/// The labels that stand for the node itself. Drivers of local disks tie a volume to its node by one.
std::vector<Symbol> identifying_labels(const Node& node, const Cluster& cluster) {
  std::vector<Symbol> keys;
  for (const auto& label : node.labels) {
    const auto is_shared = [&](const NodePtr& other) {
      return other.get() != &node && other->labels.get(label.first) == label.second;
    };
    const bool is_name = label.second == node.name || label.second == node.labels.get(names::kHostname);
    if (label.first == names::kHostname ||
        (is_name && !label.second.empty() && std::ranges::none_of(cluster.nodes, is_shared)))
      keys.push_back(label.first);
  }
  return keys;
}

NodePtr copy_of(const Node& like, Symbol name, std::span<const Symbol> identifying) {
  Node node = like;
  node.name = name;
  node.is_what_if = true;
  for (const Symbol key : identifying) node.labels[key] = name;
  node.uncordon();
  node.images.clear();
  return std::make_shared<const Node>(std::move(node));
}

/// Its static pods, and one pod of each DaemonSet.
std::vector<Pod> fixtures_of(const Node& node, const Cluster& cluster) {
  std::vector<Pod> fixtures;
  absl::flat_hash_set<std::pair<Symbol, Owner>> daemon_sets;
  for (const Pod& pod : cluster.pods) {
    if (!pod.belongs_to_node() || home_of(pod) != node.name) continue;
    if (pod.is_mirror || daemon_sets.emplace(pod.pod_template->name_space, pod.pod_template->owner).second)
      fixtures.push_back(pod);
  }
  return fixtures;
}

Pod fixture_for(const Pod& model, Symbol node) {
  if (model.is_mirror)
    return {.name = fmt::format("{}-{}", model.name, node.text()),
            .pod_template = model.pod_template,
            .node = node,
            .is_mirror = true};
  // They come with the node, before other pods can take their room.
  return {.name = fmt::format("{}-{}", model.pod_template->owner.name.text(), node.text()),
          .pod_template = changed_template(*model.pod_template,
                                           [&](PodTemplate& from) { from.spec = pinned_to(node, *from.spec); }),
          .created = 0,
          .is_what_if = true};
}

}  // namespace

Symbol home_of(const Pod& pod) {
  if (pod.holds_node()) return pod.node;
  if (!pod.is_pending() || pod.pod_template->owner.kind != OwnerKind::kDaemonSet) return {};
  const auto named = pod.spec().node_affinity.named_nodes();
  return named && named->size() == 1 ? named->front() : Symbol();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a reference into the cluster would dangle.
void add_copies(NodePtr like, std::int64_t count, Cluster& cluster) {
  const std::vector<Pod> fixtures = fixtures_of(*like, cluster);
  if (count > kMaxNodes - std::ssize(cluster.nodes) || count * std::ssize(fixtures) > kMaxNewPods) {
    throw InputError(
        fmt::format("{} more nodes would pass the limit of {} nodes or {} new pods", count, kMaxNodes, kMaxNewPods));
  }
  const std::vector<Symbol> identifying = identifying_labels(*like, cluster);
  NodeNames taken;
  for (const NodePtr& node : cluster.nodes) taken.insert(node->name);
  for (const Pod& pod : cluster.pods) taken.insert(pod.node);
  auto storage = std::make_shared<Storage>(*cluster.storage);
  const CsiNode* drivers = find_in(cluster.storage->nodes, like->name);

  for (std::int64_t number = 0; count > 0; ++number) {
    const Symbol name(fmt::format("{}-new-{}", like->name.text(), number));
    if (taken.contains(name)) continue;
    --count;
    const Node& node = *cluster.nodes.emplace_back(copy_of(*like, name, identifying));
    if (drivers != nullptr) storage->nodes[name] = {drivers->limits};
    for (const Pod& model : fixtures) {
      if (has_all(node.labels, model.spec().node_selector)) cluster.pods.push_back(fixture_for(model, name));
    }
  }
  cluster.storage = std::move(storage);
}

}  // namespace berth::plan
