#include "host/plan/what_if.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/control/controller_manager.h"
#include "host/control/device_claims.h"
#include "host/control/new_nodes.h"
#include "host/model/selector_syntax.h"
#include "host/plan/play.h"

namespace berth::plan {
namespace {

/// When the taint manager would delete the pod. Nothing for never.
std::optional<std::int64_t> seconds_until_eviction(const PodSpec& spec, const Node& node) {
  std::optional<std::int64_t> least;
  for (const Taint& taint : node.taints) {
    if (taint.effect != TaintEffect::kNoExecute) continue;
    const auto first = std::ranges::find_if(spec.tolerations, [&](const auto& each) { return each.tolerates(taint); });
    if (first == spec.tolerations.end()) return 0;
    if (first->seconds) least = std::min(std::max<std::int64_t>(*first->seconds, 0), least.value_or(INT64_MAX));
  }
  return least;
}

template <class Change>
void change_nodes(const NodeNames& names, Cluster& cluster, const Change& change) {
  for (NodePtr& node : cluster.nodes) {
    if (!names.contains(node->name)) continue;
    Node changed = *node;
    change(changed);
    node = std::make_shared<const Node>(std::move(changed));
  }
}

/// Has the controllers learn of the pods that go with removed nodes, or for new taints.
void displace_pods(const NodeNames& removed, const NodeNames& tainted, const NodeNames& evicting, Cluster& cluster) {
  if (removed.empty() && tainted.empty()) return;
  std::erase_if(cluster.nodes, [&](const NodePtr& node) { return removed.contains(node->name); });
  absl::flat_hash_map<Symbol, const Node*> nodes;
  for (const NodePtr& node : cluster.nodes) {
    if (tainted.contains(node->name)) nodes[node->name] = node.get();
  }
  const auto seconds_until_it_goes = [&](const Pod& pod) -> std::optional<std::int64_t> {
    const Symbol home = control::home_of(pod);
    if (removed.contains(home)) return 0;
    const Node* const* node = find_in(nodes, home);
    if (node == nullptr || pod.is_mirror) return std::nullopt;
    // Its DaemonSet no longer wants it there.
    if (pod.is_pending() && !tolerates_hard_taints((*node)->taints, pod.spec().tolerations)) return 0;
    return pod.holds_node() && evicting.contains(home) ? seconds_until_eviction(pod.spec(), **node) : std::nullopt;
  };
  std::vector<const Pod*> leaving;
  for (const Pod& pod : cluster.pods) {
    if (!pod.finished && seconds_until_it_goes(pod)) leaving.push_back(&pod);
  }
  control::release_claims(leaving, cluster);
  control::change_cluster(cluster, [&](control::ControllerManager& controllers) {
    for (const Pod* pod : leaving)
      controllers.departed(*pod, {.after_seconds = seconds_until_it_goes(*pod).value_or(0)});
  });
}

/// They are the same pods as before, so no controller learns of it, and no Job fails.
void unbind_movable_pods(Cluster& cluster) {
  const control::WorkloadIndex index(cluster);
  std::vector<Pod*> unbound;
  for (Pod& pod : cluster.pods) {
    if (!pod.holds_node() || pod.terminating || pod.belongs_to_node() ||
        pod.pod_template->owner.kind == OwnerKind::kNone)
      continue;
    const Workload* owner = index.owner_of(pod);
    if (owner != nullptr && !owner->pod_node.empty()) continue;
    pod.node = pod.nominated = {};
    pod.started = kNeverCreated;
    pod.health = Health::kReady;
    pod.is_what_if = true;
    pod.predates_change = false;
    unbound.push_back(&pod);
  }
  control::unbind_claims(unbound, cluster);
}

/// A word that is no node's name is taken for a label's key, if some node has that.
NodeNames select_nodes(std::string_view text, std::span<const NodePtr> nodes) {
  const Symbol word(text);
  const bool is_selector =
      text.find_first_of("=!(,<>") != std::string_view::npos ||
      (std::ranges::count(nodes, word, &Node::name) == 0 &&
       std::ranges::any_of(nodes, [&](const NodePtr& node) { return node->labels.contains(word); }));
  return is_selector ? nodes_matching(text, nodes) : NodeNames{node_named(text, nodes)->name};
}

template <class Apply>
void for_each_use(std::string_view flag, const std::vector<std::string>& values, const Apply& apply) {
  try {
    for (const std::string_view value : values) apply(value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", flag, error.what()));
  }
}

}  // namespace

const NodePtr& node_named(std::string_view name, std::span<const NodePtr> nodes) {
  for (const std::string_view kind : {"node/", "nodes/", "no/"}) {
    if (name.starts_with(kind)) name.remove_prefix(kind.size());
  }
  const auto found = std::ranges::find(nodes, Symbol(name), &Node::name);
  if (found == nodes.end()) throw InputError(fmt::format("no node is named \"{}\"", name));
  return *found;
}

NodeNames nodes_matching(std::string_view selector, std::span<const NodePtr> nodes) {
  const LabelSelector parsed = parse_selector(selector);
  NodeNames names;
  for (const NodePtr& node : nodes) {
    if (!node->is_what_if && parsed.matches(node->labels)) names.insert(node->name);
  }
  if (names.empty()) throw InputError(fmt::format("no node matches \"{}\"", selector));
  return names;
}

const NodePtr& WhatIf::model_named(std::string_view like, const Cluster& cluster) const {
  const NodePtr* from_file = find_in(node_files, std::string(like));
  return from_file != nullptr ? *from_file : node_named(like, cluster.nodes);
}

void cordon(const NodeNames& names, Cluster& cluster) {
  change_nodes(names, cluster, [](Node& node) { node.unschedulable = true; });
}

void remove_nodes(const NodeNames& names, Cluster& cluster) { displace_pods(names, {}, {}, cluster); }

void apply(const WhatIf& what_if, Cluster& cluster) {
  const auto select = [&](std::string_view nodes) { return select_nodes(nodes, cluster.nodes); };
  for_each_use("--add-nodes", what_if.add_nodes, [&](std::string_view value) {
    const std::size_t equals = value.rfind('=');
    const std::int64_t count = parse_integer(value.substr(equals + 1)).value_or(-1);
    if (equals == std::string_view::npos || count < 0)
      throw InputError(fmt::format("\"{}\" is not LIKE_NODE=COUNT", value));
    control::add_nodes({{{what_if.model_named(value.substr(0, equals), cluster), count}}}, cluster);
  });
  if (what_if.repack) unbind_movable_pods(cluster);
  for_each_use("--cordon", what_if.cordon, [&](std::string_view nodes) { cordon(select(nodes), cluster); });

  NodeNames tainted;
  NodeNames evicting;
  for_each_use("--taint", what_if.taint, [&](std::string_view value) {
    if (std::ranges::count(value, ':') != 2)
      throw InputError(fmt::format("\"{}\" is not NODES:KEY[=VALUE]:EFFECT", value));
    const Taint taint = parse_taint(value.substr(value.find(':') + 1));
    change_nodes(select(value.substr(0, value.find(':'))), cluster, [&](Node& node) {
      std::erase_if(node.taints,
                    [&](const Taint& each) { return each.key == taint.key && each.effect == taint.effect; });
      node.taints.push_back(taint);
      tainted.insert(node.name);
      if (taint.effect == TaintEffect::kNoExecute) evicting.insert(node.name);
    });
  });

  NodeNames removed;
  for_each_use("--remove-nodes", what_if.remove_nodes, [&](std::string_view nodes) { removed.merge(select(nodes)); });
  displace_pods(removed, tainted, evicting, cluster);
}

std::int64_t settle_what_if(Cluster& cluster, const Engine& engine) {
  const std::vector<const Pod*> queue = what_if_queue(cluster);
  if (queue.empty() && !has_rollouts(cluster)) return 0;
  settle_queue(queue, cluster, engine);
  return std::ranges::count_if(cluster.pods, [](const Pod& pod) {
    const bool makes_way = pod.replaces_victim && pod.pod_template->priority < 0;
    return pod.is_what_if && pod.is_pending() && !makes_way;
  });
}

}  // namespace berth::plan
