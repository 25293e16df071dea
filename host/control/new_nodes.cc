#include "host/control/new_nodes.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/control/claims.h"
#include "host/control/controller_manager.h"
#include "host/control/device_claims.h"
#include "kernels/rules/key.h"

namespace berth::control {
namespace {

/// Kubernetes and the autoscalers set these for the state that one node is in.
bool is_about_condition(const Taint& taint) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable", "node.kubernetes.io/unschedulable",
       "node.kubernetes.io/memory-pressure", "node.kubernetes.io/disk-pressure", "node.kubernetes.io/pid-pressure",
       "node.kubernetes.io/network-unavailable", "node.kubernetes.io/out-of-service",
       "node.cloudprovider.kubernetes.io/", "ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler",
       "startup-taint.cluster-autoscaler.kubernetes.io/", "status-taint.cluster-autoscaler.kubernetes.io/",
       "karpenter.sh/disrupt", "karpenter.sh/unregistered", "node.cilium.io/agent-not-ready"});
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return taint.key.text().starts_with(prefix); });
}

/// The labels that stand for the node itself. Drivers of local disks tie a volume to its node by one.
std::vector<Symbol> identifying_labels(const Node& node, const absl::flat_hash_set<Symbol>& disk_keys,
                                       const Cluster& cluster) {
  std::vector<Symbol> keys;
  for (const auto& label : node.labels) {
    const auto is_shared = [&](const NodePtr& other) {
      return other.get() != &node && other->labels.get(label.first) == label.second;
    };
    const bool is_name = label.second == node.name || label.second == node.labels.get(names::kHostname);
    if (label.first == names::kHostname || ((is_name || disk_keys.contains(label.first)) && !label.second.empty() &&
                                            std::ranges::none_of(cluster.nodes, is_shared)))
      keys.push_back(label.first);
  }
  return keys;
}

/// For each model, the pods of which its copies get copies. Where the input has a DaemonSet, its controller decides.
absl::flat_hash_map<Symbol, std::vector<Pod>> pods_to_copy(std::span<const NodeCount> fleet, const Cluster& cluster) {
  absl::flat_hash_map<Symbol, std::vector<Pod>> by_node;
  for (const NodeCount& each : fleet) by_node.try_emplace(each.like->name);
  const WorkloadIndex index(cluster);
  absl::flat_hash_set<std::tuple<Symbol, Symbol, Owner>> daemon_sets;
  for (const Pod& pod : cluster.pods) {
    const auto home = pod.belongs_to_node() ? by_node.find(home_of(pod)) : by_node.end();
    if (home == by_node.end()) continue;
    const PodTemplate& from = *pod.pod_template;
    if (pod.is_mirror ||
        (index.owner_of(pod) == nullptr && daemon_sets.emplace(home->first, from.name_space, from.owner).second))
      home->second.push_back(pod);
  }
  return by_node;
}

class NodeCopier {
 public:
  NodeCopier(NodePtr like, std::span<const Pod> pods, const absl::flat_hash_set<Symbol>& disk_keys,
             const Cluster& cluster)
      : like_(std::move(like)),
        identifying_(identifying_labels(*like_, disk_keys, cluster)),
        slices_(like_->name, cluster),
        pods_(pods) {
    std::ranges::copy_if(
        cluster.storage->capacities, std::back_inserter(capacities_), [&](const StorageCapacity& each) {
          return each.topology.matches(like_->labels) &&
                 std::ranges::find_first_of(each.topology.requirements, identifying_, {}, &Requirement::key) !=
                     each.topology.requirements.end();
        });
  }

  std::int64_t pods_for_each() const { return std::ssize(pods_); }

  void add(Symbol name, Cluster& cluster, Storage& storage, Devices& devices) const {
    Node node = *like_;
    node.name = name;
    node.is_what_if = true;
    node.unschedulable = false;
    node.mark = EvictionMark::kNone;
    node.images.clear();
    std::erase_if(node.taints, is_about_condition);
    for (const Symbol key : identifying_) node.labels[key] = name;
    slices_.add(node, devices);
    if (const CsiNode* drivers = find_in(storage.nodes, like_->name)) storage.nodes[name] = {drivers->limits};
    for (const StorageCapacity& each : capacities_) {
      for (Requirement& requirement : storage.capacities.emplace_back(each).topology.requirements) {
        if (std::ranges::count(identifying_, requirement.key) > 0 && requirement.op == Operator::kIn)
          requirement.values = {name};
      }
    }
    for (const Pod& model : pods_) {
      if (!has_all(node.labels, model.spec().node_selector)) continue;
      Pod& pod = cluster.pods.emplace_back(copy_of(model, name));
      add_claims(pod, storage);
      store_claims(pod, storage);
    }
    cluster.nodes.push_back(std::make_shared<const Node>(std::move(node)));
  }

 private:
  static Pod copy_of(const Pod& model, Symbol node) {
    if (model.is_mirror)
      return {.name = fmt::format("{}-{}", model.name, node.text()),
              .pod_template = model.pod_template,
              .node = node,
              .is_mirror = true};
    return {fmt::format("{}-{}", model.pod_template->owner.name.text(), node.text()),
            changed_template(*model.pod_template, [&](PodTemplate& own) { own.spec = pinned_to(node, *own.spec); })};
  }

  NodePtr like_;
  std::vector<Symbol> identifying_;
  SliceCopier slices_;
  std::span<const Pod> pods_;
  std::vector<StorageCapacity> capacities_;
};

}  // namespace

absl::flat_hash_set<Symbol> local_disk_keys(const Storage& storage) {
  absl::flat_hash_set<Symbol> keys;
  for (const auto& [name, volume] : storage.volumes) {
    if (!volume.affinity || volume.is_csi || volume.attachment) continue;
    for (const NodeSelectorTerm& term : *volume.affinity) {
      for (const Requirement& each : term.on_labels) {
        if (!each.key.text().ends_with("zone") && !each.key.text().ends_with("region")) keys.insert(each.key);
      }
    }
  }
  return keys;
}

void add_nodes(std::span<const NodeCount> fleet, Cluster& cluster) {
  if (std::ranges::none_of(fleet, &NodeCount::count)) return;
  const std::size_t old_nodes = cluster.nodes.size();
  const std::size_t old_pods = cluster.pods.size();
  const auto daemon_sets =
      std::ranges::count(cluster.workloads, OwnerKind::kDaemonSet, [](const Workload& each) { return each.id.kind; });
  absl::flat_hash_set<Symbol> taken;
  for (const NodePtr& node : cluster.nodes) taken.insert(node->name);
  for (const Pod& pod : cluster.pods) taken.insert(pod.node);

  auto storage = std::make_shared<Storage>(*cluster.storage);
  auto devices = std::make_shared<Devices>(*cluster.devices);
  const auto models_pods = pods_to_copy(fleet, cluster);
  const absl::flat_hash_set<Symbol> disk_keys = local_disk_keys(*cluster.storage);
  for (const auto& [like, count] : fleet) {
    const NodeCopier copier(like, models_pods.at(like->name), disk_keys, cluster);
    if (count > kMaxNodes - std::ssize(cluster.nodes) || count * (copier.pods_for_each() + daemon_sets) > kMaxNewPods)
      throw InputError(
          fmt::format("{} more nodes would pass the limit of {} nodes or {} new pods", count, kMaxNodes, kMaxNewPods));
    for (std::int64_t number = 0, added = 0; added < count; ++number) {
      const Symbol name(fmt::format("{}-new-{}", like->name.text(), number));
      if (!taken.insert(name).second) continue;
      copier.add(name, cluster, *storage, *devices);
      ++added;
    }
  }
  cluster.storage = std::move(storage);
  cluster.devices = std::move(devices);
  change_cluster(cluster, [&](ControllerManager& controllers) {
    controllers.nodes_joined(std::span(cluster.nodes).subspan(old_nodes));
  });
  // They come with their node, before other pods can take their room.
  for (Pod& pod : std::span(cluster.pods).subspan(old_pods)) {
    pod.is_what_if = pod.is_pending();
    pod.entry = QueueEntry::kFirst;
    pod.predates_change = false;
  }
}

std::size_t kind_of_node(const Node& node) {
  std::vector<Taint> taints = node.taints;
  std::erase_if(taints, is_about_condition);
  return absl::HashOf(node.allocatable, taints, node.labels.get(names::kZone));
}

}  // namespace berth::control
