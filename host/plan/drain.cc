#include "host/plan/drain.h"

#include "host/base/input_error.h"
#include "host/plan/drainer.h"
#include "host/plan/what_if.h"

namespace berth::plan {

std::vector<Symbol> nodes_to_drain(const DrainOptions& options, const Cluster& cluster) {
  if (options.nodes.empty() == options.selector.empty()) {
    throw InputError("name the nodes to drain, or give --selector, but not both; see berth drain --help");
  }
  std::vector<Symbol> nodes;
  if (!options.selector.empty()) {
    const NodeNames names = nodes_matching(options.selector, cluster.nodes);
    nodes.assign(names.begin(), names.end());
    std::sort(nodes.begin(), nodes.end());
  }
  for (const std::string& name : options.nodes) {
    const Symbol node = node_named(name, cluster.nodes)->name;
    if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
  }
  return nodes;
}

std::vector<const Decision*> DrainPlan::returned() const {
  const NodeNames drained(nodes.begin(), nodes.end());
  std::vector<const Decision*> found;
  for (const Decision& each : played.placements) {
    if (drained.contains(each.node) && drained.contains(each.pod->displaced_from)) found.push_back(&each);
  }
  return found;
}

DrainPlan plan_drain(const DrainOptions& options, Cluster& cluster, const Engine& engine) {
  std::vector<Symbol> nodes = nodes_to_drain(options, cluster);
  cordon({nodes.begin(), nodes.end()}, cluster);
  ClusterState state(cluster);
  control::Context context(cluster);
  const DrainFilter filter(options, context);
  Drainer drainer(filter, BudgetLedger(cluster, context.index), context, state, engine);
  Play& play = drainer.play();

  play.start(what_if_queue(cluster));
  std::vector<const Pod*> waiting;
  for (const Symbol node : nodes)
    std::ranges::copy(drainer.evict(drainer.pods_to_evict(node), false), std::back_inserter(waiting));
  // A later departure may have made room for a stranded pod, and that may free a budget.
  for (std::size_t before = SIZE_MAX; std::exchange(before, waiting.size()) != waiting.size();) {
    play.retry();
    waiting = drainer.evict(std::move(waiting), true);
  }
  for (const Pod* pod : waiting) drainer.note_blocked_by_budget(*pod);
  return std::move(drainer).finish(std::move(nodes));
}

}  // namespace berth::plan
