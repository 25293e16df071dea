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
  Drainer(const DrainOptions& options, Cluster& cluster, const Engine& engine)
      : options_(options),
        cluster_(cluster),
        engine_(engine),
        pod_selector_(options.pod_selector.empty() ? LabelSelector{} : parse_selector(options.pod_selector)),
        knows_daemon_sets_(std::ranges::any_of(
            cluster.scales, [](const auto& each) { return each.first.second.kind == OwnerKind::kDaemonSet; })),
        residences_(residences(cluster)),
        state_(cluster),
        ledger_(cluster) {}

  DrainPlan drain(std::vector<Symbol> nodes) && {
    std::vector<const Pod*> first = what_if_queue(cluster_);
    nominees_ = nominees_beside(first, cluster_);
    place(std::move(first));
    std::vector<Residence> waiting;
    for (const Symbol node : nodes) std::ranges::copy(evict_in_waves(filter(node), false), std::back_inserter(waiting));
    // A later departure may have made room for a stranded pod, and that may free a budget.
    for (std::size_t before = SIZE_MAX; std::exchange(before, waiting.size()) != waiting.size();) {
      retry_stranded();
      waiting = evict_in_waves(std::move(waiting), true);
    }
    for (const Residence& each : waiting) {
      const Pod& pod = cluster_.pods[each.index];
      plan_.blocked.push_back({&pod, ledger_.refusal(pod), "--disable-eviction"});
    }
    plan_.nodes = std::move(nodes);
    return std::move(plan_);
  }

 private:
  /// kubectl's filters, in its order. An empty reason lets the pod be evicted; one with no flag skips it.
  DrainPlan::Note judge(const Pod& pod) const {
    const PodTemplate& from = *pod.pod_template;
    if (from.owner.kind == OwnerKind::kDaemonSet) {
      if (!knows_daemon_sets_ || cluster_.scales.contains({from.name_space, from.owner})) {
        return {&pod, "DaemonSet-managed Pod", options_.ignore_daemon_sets ? "" : "--ignore-daemonsets"};
      }
      if (!options_.force)
        return {&pod, fmt::format("its DaemonSet {} was not found", from.owner.name.text()), "--force"};
    }
    if (pod.is_mirror) return {&pod, "mirror Pod"};
    if (from.spec->has_empty_dir && !options_.delete_empty_dir_data)
      return {&pod, "Pod with local storage", "--delete-emptydir-data"};
    if (from.owner.kind == OwnerKind::kNone && !options_.force)
      return {&pod, "Pod that declares no controller", "--force"};
    return {&pod};
  }

  /// The node's pods to evict: none, if any is blocked.
  std::vector<Residence> filter(Symbol node) {
    const std::size_t blocked_before = plan_.blocked.size();
    std::vector<Residence> leaving;
    for (const Residence& each : residences_[node]) {
      const Pod& pod = cluster_.pods[each.index];
      if (victims_.contains(&pod) || !pod_selector_.matches(pod.pod_template->labels)) continue;
      DrainPlan::Note note = judge(pod);
      if (note.reason.empty()) {
        leaving.push_back(each);
      } else {
        (note.flag.empty() ? plan_.skipped : plan_.blocked).push_back(std::move(note));
      }
    }
    if (plan_.blocked.size() == blocked_before) return leaving;
    for (const Residence& each : leaving) {
      plan_.held.push_back({&cluster_.pods[each.index], fmt::format("node {} has a pod that blocks", node.text())});
    }
    return {};
  }

  /// Each wave takes what the budgets allow, and waits for its replacements. Gives the pods that are left.
  std::vector<Residence> evict_in_waves(std::vector<Residence> pods, bool have_waited) {
    for (std::size_t before = SIZE_MAX; std::exchange(before, pods.size()) != pods.size(); have_waited = true) {
      std::vector<const Pod*> wave;
      std::erase_if(pods, [&](const Residence& each) {
        Pod& pod = cluster_.pods[each.index];
        if (victims_.contains(&pod)) return true;
        if (!options_.disable_eviction && !ledger_.refusal(pod).empty()) return false;
        if (have_waited)
          plan_.slowed.push_back({&pod, fmt::format("disruption budget {}", ledger_.budget_of(pod).text())});
        ledger_.count(pod, -1);
        state_.remove_pod(each.id);
        displace(pod);
        if (pod.is_pending()) wave.push_back(&pod);
        return true;
      });
      place(std::move(wave));
    }
    return pods;
  }

  void place(std::vector<const Pod*> pods) {
    if (pods.empty()) return;
    std::ranges::stable_sort(pods, std::greater{}, [](const Pod* pod) { return pod->pod_template->priority; });
    for (Decision& decision : engine_.place(pods, state_, nominees_)) {
      if (!decision.failure) ledger_.count(*decision.pod, 1);
      for (const Pod* victim : decision.victims) {
        victims_.insert(victim);
        ledger_.count(*victim, -1);
      }
      const auto [entry, is_new] = places_.try_emplace(decision.pod, plan_.decisions.size());
      (is_new ? plan_.decisions.emplace_back() : plan_.decisions[entry->second]) = std::move(decision);
    }
  }

  void retry_stranded() {
    std::vector<const Pod*> stranded;
    for (const Decision& each : plan_.decisions) {
      if (each.failure) stranded.push_back(each.pod);
    }
    place(std::move(stranded));
  }

  const DrainOptions& options_;
  Cluster& cluster_;
  const Engine& engine_;
  LabelSelector pod_selector_;
  bool knows_daemon_sets_;  ///< An input with none at all has merely left them out.
  Residences residences_;
  ClusterState state_;
  BudgetLedger ledger_;
  std::vector<const Pod*> nominees_;
  absl::flat_hash_set<const Pod*> victims_;
  absl::flat_hash_map<const Pod*, std::size_t> places_;
  DrainPlan plan_;
};

}  // namespace

DrainPlan plan_drain(const DrainOptions& options, Cluster& cluster, const Engine& engine) {
  std::vector<Symbol> nodes = nodes_to_drain(options, cluster);
  cordon({nodes.begin(), nodes.end()}, cluster);
  return Drainer(options, cluster, engine).drain(std::move(nodes));
}

}  // namespace berth::plan
