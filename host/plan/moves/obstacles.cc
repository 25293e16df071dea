#include "host/plan/moves/obstacles.h"

#include <fmt/format.h>

#include <map>

#include "host/control/new_nodes.h"

namespace berth::plan {
namespace {

const std::array kControlPlaneLabels{Symbol("node-role.kubernetes.io/control-plane"),
                                     Symbol("node-role.kubernetes.io/master")};

/// Empty for a mark that keeps nothing.
std::string describe_mark(EvictionMark mark) {
  const KeepingAnnotation* annotation = keeping_annotation(mark);
  if (annotation == nullptr) return "";
  // Karpenter's value may have been a duration.
  return annotation->value == "true" ? fmt::format("is annotated {}", annotation->key)
                                     : fmt::format("is annotated {}={}", annotation->key, annotation->value);
}

/// The node that the volume's affinity singles out, by its name or a label that only it has, if it does.
const Node* only_node_of(const PersistentVolume& volume, const absl::flat_hash_map<Symbol, const Node*>& by_name) {
  if (!volume.affinity || volume.affinity->size() != 1) return nullptr;
  const NodeSelectorTerm& term = volume.affinity->front();
  for (const auto* requirements : {&term.on_labels, &term.on_name}) {
    for (const Requirement& each : *requirements) {
      const auto* node =
          each.op == Operator::kIn && each.values.size() == 1 ? find_in(by_name, each.values[0]) : nullptr;
      if (node != nullptr && term.matches((*node)->name, (*node)->labels)) return *node;
    }
  }
  return nullptr;
}

}  // namespace

Obstacles::Obstacles(TrialCluster& base, const MoveOptions& options)
    : base_(base), deletes_empty_dirs_(options.delete_empty_dir_data) {
  const auto attach = [this](Symbol node, std::string reason) {
    std::string& known = attached_[node];
    if (known.empty() || reason < known) known = std::move(reason);  // The volumes come in no fixed order.
  };
  absl::flat_hash_map<Symbol, const Node*> by_name;
  for (const NodePtr& node : base.cluster.nodes) {
    by_name[node->name] = node.get();
    by_name.try_emplace(node->labels.get(names::kHostname), node.get());
  }
  const Storage& storage = *base.cluster.storage;
  for (const Symbol key : control::local_disk_keys(storage)) {
    absl::flat_hash_map<Symbol, std::vector<const Node*>> by_value;
    for (const NodePtr& node : base.cluster.nodes) by_value[node->labels.get(key)].push_back(node.get());
    for (const auto& [value, nodes] : by_value) {
      if (nodes.size() == 1) by_name.try_emplace(value, nodes.front());
    }
  }
  for (const auto& [key, claim] : storage.claims) {
    const PersistentVolume* volume = storage.volume_of(claim);
    if (const Node* node = volume != nullptr ? only_node_of(*volume, by_name) : nullptr)
      attach(node->name, fmt::format("the volume of claim {}/{} is on it", key.first.text(), key.second.text()));
  }
  for (const Pod& pod : base.cluster.pods) {
    if (!pod.nominated.empty() && pod.is_pending())
      attach(pod.nominated, fmt::format("{} is nominated to it", pod.full_name()));
  }
}

std::string Obstacles::obstacle_of(const Node& node) const {
  if (const std::string mark = describe_mark(node.mark); !mark.empty()) return "it " + mark;
  if (std::ranges::any_of(kControlPlaneLabels, [&](Symbol key) { return node.labels.contains(key); }))
    return "it is part of the control plane";
  const std::string* attached = find_in(attached_, node.name);
  return attached != nullptr ? *attached : "";
}

std::string Obstacles::obstacle_of(const Pod& pod) const {
  const EvictionMark mark = pod.pod_template->mark;
  // cluster-autoscaler pays no heed to its mark on a pod that goes with its node.
  const bool is_karpenters = mark == EvictionMark::kDoNotDisrupt || mark == EvictionMark::kDoNotEvict;
  if (!pod.terminating && keeping_annotation(mark) != nullptr && (is_karpenters || !pod.belongs_to_node()))
    return describe_mark(mark);
  const auto [reason, flag] = base_.filter.judge(pod);
  if (!flag.empty())
    return pod.pod_template->owner.kind == OwnerKind::kNone ? "has no controller" : "blocks a drain: " + reason;
  if (!reason.empty() || pod.terminating) return "";
  if (pod.spec().has_empty_dir && !deletes_empty_dirs_ && mark != EvictionMark::kSafeToEvict)
    return "has an emptyDir (use --delete-emptydir-data to override)";
  const std::string refusal = base_.ledger.refusal(pod);
  return refusal.empty() ? "" : "cannot be evicted: " + refusal;
}

/// A gang's work stops when it falls below its minimum. So it either moves whole, or spares the members that move.
void Obstacles::add_gang(const Gang& gang, const EvictionUnit& here, NodeContents& contents) const {
  std::vector<GangMember> elsewhere = base_.state().members_of(gang);
  std::erase_if(elsewhere, [&](const GangMember& each) { return std::ranges::count(here, each.pod) > 0; });
  if (elsewhere.empty()) {
    contents.movable.push_back(here);
  } else if (!gang.is_disrupted_whole && gang.has_minimum(elsewhere)) {
    for (const Pod* pod : here) contents.movable.push_back({pod});
  } else if (contents.obstacle.empty()) {
    contents.obstacle = fmt::format("gang {} cannot spare {}", gang.name.text(), here.front()->full_name());
  }
}

Obstacles::NodeContents Obstacles::examine(const Node& node) const {
  NodeContents contents{.obstacle = obstacle_of(node)};
  std::map<GangKey, EvictionUnit> gangs;
  for (const auto& [id, pod] : base_.state().pods_on(node.name)) {
    if (const std::string obstacle = obstacle_of(*pod); !obstacle.empty()) {
      if (contents.obstacle.empty()) contents.obstacle = fmt::format("{} {}", pod->full_name(), obstacle);
    } else if (pod->belongs_to_node() || pod->terminating) {
      continue;
    } else if (const Gang* gang = find_in(base_.cluster.gangs, gang_key(*pod));
               gang != nullptr && (!gang->asks_nothing() || gang->is_disrupted_whole)) {
      gangs[gang_key(*pod)].push_back(pod);
    } else {
      contents.movable.push_back({pod});
    }
  }
  for (const auto& [key, here] : gangs) add_gang(base_.cluster.gangs.at(key), here, contents);
  return contents;
}

}  // namespace berth::plan
