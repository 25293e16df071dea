#include "host/plan/drain.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/model/selector_syntax.h"
#include "host/plan/budget_ledger.h"
#include "host/plan/what_if.h"

namespace berth::plan {
namespace {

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

class Drainer {
 public:
  Drainer(const DrainOptions& options, const Cluster& cluster, const Engine& engine)
      : options_(options),
        cluster_(cluster),
        pod_selector_(options.pod_selector.empty() ? LabelSelector{} : parse_selector(options.pod_selector)),
        knows_daemon_sets_(std::ranges::any_of(
            cluster.workloads, [](const Workload& each) { return each.id.kind == OwnerKind::kDaemonSet; })),
        state_(cluster),
        play_(cluster, state_, engine),
        ledger_(cluster, play_.store().context().index) {
    play_.on_change = [this](const Pod& pod, int pods) { ledger_.count(pod, pods); };
  }

  DrainPlan drain(std::vector<Symbol> nodes) && {
    play_.start(what_if_queue(cluster_));
    std::vector<const Pod*> waiting;
    for (const Symbol node : nodes) std::ranges::copy(evict_in_waves(filter(node), false), std::back_inserter(waiting));
    // A later departure may have made room for a stranded pod, and that may free a budget.
    for (std::size_t before = SIZE_MAX; std::exchange(before, waiting.size()) != waiting.size();) {
      play_.retry();
      waiting = evict_in_waves(std::move(waiting), true);
    }
    for (const Pod* pod : waiting) plan_.blocked.push_back(note(*pod, ledger_.refusal(*pod), "--disable-eviction"));
    plan_.nodes = std::move(nodes);
    plan_.played = std::move(play_).finish();
    return std::move(plan_);
  }

 private:
  DrainPlan::Note note(const Pod& pod, std::string reason = "", std::string_view flag = "") {
    return {&pod, play_.store().node_of(pod), std::move(reason), flag};
  }

  /// kubectl's filters, in its order. An empty reason lets the pod be evicted; one with no flag skips it.
  DrainPlan::Note judge(const Pod& pod) {
    const PodTemplate& from = *pod.pod_template;
    if (from.owner.kind == OwnerKind::kDaemonSet) {
      if (!knows_daemon_sets_ || play_.store().context().index.owner_of(pod) != nullptr) {
        return note(pod, "DaemonSet-managed Pod", options_.ignore_daemon_sets ? "" : "--ignore-daemonsets");
      }
      if (!options_.force)
        return note(pod, fmt::format("its DaemonSet {} was not found", from.owner.name.text()), "--force");
    }
    if (pod.is_mirror) return note(pod, "mirror Pod");
    if (from.spec->has_empty_dir && !options_.delete_empty_dir_data)
      return note(pod, "Pod with local storage", "--delete-emptydir-data");
    if (from.owner.kind == OwnerKind::kNone && !options_.force)
      return note(pod, "Pod that declares no controller", "--force");
    return note(pod);
  }

  /// The node's pods to evict: none, if any is blocked.
  std::vector<const Pod*> filter(Symbol node) {
    const std::size_t blocked_before = plan_.blocked.size();
    std::vector<const Pod*> leaving;
    for (const auto& [id, pod] : state_.pods_on(node)) {
      if (!pod_selector_.matches(pod->pod_template->labels)) continue;
      DrainPlan::Note verdict = judge(*pod);
      if (verdict.reason.empty()) {
        leaving.push_back(pod);
      } else {
        (verdict.flag.empty() ? plan_.skipped : plan_.blocked).push_back(std::move(verdict));
      }
    }
    if (plan_.blocked.size() == blocked_before) return leaving;
    for (const Pod* pod : leaving)
      plan_.held.push_back(note(*pod, fmt::format("node {} has a pod that blocks", node.text())));
    return {};
  }

  /// Each wave takes what the budgets allow, and waits for its replacements. Gives the pods that are left.
  std::vector<const Pod*> evict_in_waves(std::vector<const Pod*> pods, bool have_waited) {
    using enum control::Departure::Cause;
    for (std::size_t before = SIZE_MAX; std::exchange(before, pods.size()) != pods.size(); have_waited = true) {
      std::erase_if(pods, [&](const Pod* pod) {
        if (play_.store().phase(*pod) == control::Phase::kGone) return true;
        if (!options_.disable_eviction && !ledger_.refusal(*pod).empty()) return false;
        if (have_waited)
          plan_.slowed.push_back(note(*pod, fmt::format("disruption budget {}", ledger_.budget_of(*pod).text())));
        play_.evict(*pod, options_.disable_eviction ? kDeleted : kEvicted);
        return true;
      });
      play_.run();
    }
    return pods;
  }

  const DrainOptions& options_;
  const Cluster& cluster_;
  LabelSelector pod_selector_;
  bool knows_daemon_sets_;  ///< An input with none at all has merely left them out.
  ClusterState state_;
  Play play_;
  BudgetLedger ledger_;
  DrainPlan plan_;
};

}  // namespace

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
  return Drainer(options, cluster, engine).drain(std::move(nodes));
}

}  // namespace berth::plan
