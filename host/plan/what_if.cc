#include "host/plan/what_if.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/model/selector_syntax.h"
#include "host/plan/node_copies.h"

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

/// Also drops the pending pods that a DaemonSet would no longer want on these nodes.
void enforce_taints(const NodeNames& tainted, const NodeNames& evicting, Cluster& cluster) {
  absl::flat_hash_map<Symbol, const Node*> nodes;
  for (const NodePtr& node : cluster.nodes) {
    if (tainted.contains(node->name)) nodes[node->name] = node.get();
  }
  for (Pod& pod : cluster.pods) {
    const Node* const* node = find_in(nodes, home_of(pod));
    if (node == nullptr || pod.is_mirror) continue;
    if (pod.is_pending()) {
      pod.finished = !tolerates_hard_taints((*node)->taints, pod.spec().tolerations);
    } else if (const auto seconds = seconds_until_eviction(pod.spec(), **node);
               seconds && evicting.contains(pod.node)) {
      displace(pod);
      pod.displaced_after_seconds = *seconds;
    }
  }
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
  name.remove_prefix(name.find('/') + 1);  // As in node/NAME.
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

void displace(Pod& pod) {
  if (pod.terminating || pod.belongs_to_node()) {
    pod.finished = true;
    return;
  }
  if (pod.pod_template->owner.kind == OwnerKind::kNone) {
    // A template of its own, so that pending pods like it do not share its fate.
    pod.pod_template = changed_template(*pod.pod_template, [](PodTemplate& from) { from.gang = {}; });
  }
  pod.displaced_from = std::exchange(pod.node, {});
  pod.nominated = {};
  pod.created = pod.started = kNeverCreated;
  pod.is_what_if = true;
}

std::vector<const Pod*> what_if_queue(const Cluster& cluster) {
  std::vector<const Pod*> queue = cluster.queue();
  std::erase_if(queue, [](const Pod* pod) { return !pod->is_what_if; });
  return queue;
}

void cordon(const NodeNames& names, Cluster& cluster) {
  change_nodes(names, cluster, [](Node& node) { node.unschedulable = true; });
}

void remove_nodes(const NodeNames& names, Cluster& cluster) {
  if (names.empty()) return;
  std::erase_if(cluster.nodes, [&](const NodePtr& node) { return names.contains(node->name); });
  for (Pod& pod : cluster.pods) {
    if (names.contains(home_of(pod))) displace(pod);
  }
}

void apply(const WhatIf& what_if, Cluster& cluster) {
  const auto select = [&](std::string_view nodes) {
    return nodes.find('=') != std::string_view::npos ? nodes_matching(nodes, cluster.nodes)
                                                     : NodeNames{node_named(nodes, cluster.nodes)->name};
  };
  for_each_use("--add-nodes", what_if.add_nodes, [&](std::string_view value) {
    const std::size_t equals = value.rfind('=');
    const std::int64_t count = parse_integer(value.substr(equals + 1)).value_or(-1);
    if (equals == std::string_view::npos || count < 0)
      throw InputError(fmt::format("\"{}\" is not LIKE_NODE=COUNT", value));
    add_copies(node_named(value.substr(0, equals), cluster.nodes), count, cluster);
  });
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
  remove_nodes(removed, cluster);
  if (!tainted.empty()) enforce_taints(tainted, evicting, cluster);
}

}  // namespace berth::plan
