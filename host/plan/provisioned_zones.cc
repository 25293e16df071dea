#include "host/plan/provisioned_zones.h"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "host/rules/pod_volumes.h"

namespace berth::plan {
namespace {

/// A queue in which some pods are altered copies.
class AlteredQueue {
 public:
  void add(const Pod& pod) { pods_.push_back(&pod); }
  void add(const Pod& pod, Pod altered) {
    originals_[pods_.emplace_back(&copies_.emplace_back(std::move(altered)))] = &pod;
  }

  /// The decisions are for the original pods.
  std::vector<Decision> place(std::span<const Pod* const> bystanders, ClusterState& state, const Engine& engine) const {
    std::vector<Decision> decisions = engine.place(pods_, state, bystanders);
    for (Decision& each : decisions) {
      if (const Pod* const* original = find_in(originals_, each.pod)) each.pod = *original;
    }
    return decisions;
  }

 private:
  std::vector<const Pod*> pods_;
  std::deque<Pod> copies_;
  absl::flat_hash_map<const Pod*, const Pod*> originals_;
};

const PersistentVolume* volume_in_unknown_zone(const Pod& pod, const Storage& storage) {
  const PodVolumes volumes(pod, storage);
  const auto found = std::ranges::find_if(volumes.bound, &PersistentVolume::has_unknown_zone);
  return found != volumes.bound.end() ? *found : nullptr;
}

Pod kept_to(Symbol zone, Pod pod) {
  PodSpec spec = pod.spec();
  if (!spec.node_affinity.required) spec.node_affinity.required.emplace(1);
  for (NodeSelectorTerm& term : *spec.node_affinity.required)
    term.on_labels.push_back({names::kZone, Operator::kIn, {zone}});
  pod.pod_template = changed_template(
      *pod.pod_template, [&](PodTemplate& own) { own.spec = std::make_shared<const PodSpec>(std::move(spec)); });
  return pod;
}

}  // namespace

ZoneDependents find_zone_dependents(std::span<const Pod* const> pods, std::span<const Pod* const> bystanders,
                                    const Cluster& cluster, ClusterState& state, const Engine& engine) {
  if (std::ranges::all_of(state.storage().classes, [](const auto& each) { return each.second.waits_for_consumer; }))
    return {};
  absl::flat_hash_map<const Pod*, const PersistentVolume*> volumes;
  for (const Pod* pod : pods) {
    if (const PersistentVolume* volume = volume_in_unknown_zone(*pod, state.storage())) volumes.emplace(pod, volume);
  }
  if (volumes.empty()) return {};
  std::map<Symbol, std::vector<const Node*>> zones;
  for (const NodePtr& node : cluster.nodes) {
    if (const Symbol* zone = node->labels.find(names::kZone)) zones[*zone].push_back(node.get());
  }
  if (zones.size() < 2) return {};

  absl::flat_hash_set<const Pod*> fit_anywhere;
  {
    const Trial trial(state.undo_log());
    for (const Decision& each : engine.place(pods, state, bystanders)) {
      if (!each.failure) fit_anywhere.insert(each.pod);
    }
  }
  ZoneDependents dependents;
  for (const auto& [zone, nodes] : zones) {
    AlteredQueue queue;
    for (const Pod* pod : pods) {
      const PersistentVolume* const* volume = find_in(volumes, pod);
      const auto is_allowed = [&](const Node* node) {
        return !(*volume)->affinity || satisfies(*node, *(*volume)->affinity);
      };
      if (volume != nullptr && std::ranges::any_of(nodes, is_allowed)) {
        queue.add(*pod, kept_to(zone, *pod));
      } else {
        queue.add(*pod);
      }
    }
    const FailurePtr doubt = not_modelled(fmt::format(
        "whether it fits depends on where a provisioner puts volumes that bind at once, and it does not if that is {}; "
        "a StorageClass with WaitForFirstConsumer would follow the pod",
        zone.text()));
    const Trial trial(state.undo_log());
    for (const Decision& each : queue.place(bystanders, state, engine)) {
      if (each.failure && fit_anywhere.contains(each.pod)) dependents.emplace(each.pod, doubt);
    }
  }
  return dependents;
}

std::vector<Decision> place_despite(const ZoneDependents& dependents, std::span<const Pod* const> pods,
                                    std::span<const Pod* const> bystanders, ClusterState& state, const Engine& engine) {
  // A pod with a refusal never enters the state, so its copy need not last.
  AlteredQueue queue;
  for (const Pod* pod : pods) {
    if (const FailurePtr* doubt = find_in(dependents, pod)) {
      queue.add(*pod, with_refusal(*pod, *doubt));
    } else {
      queue.add(*pod);
    }
  }
  return queue.place(bystanders, state, engine);
}

}  // namespace berth::plan
