#include "host/plan/drainer.h"

#include <fmt/format.h>

#include "host/model/selector_syntax.h"

namespace berth::plan {

DrainFilter::DrainFilter(const DrainOptions& options, const control::Context& context)
    : options_(options),
      workloads_(context.index),
      pod_selector_(options.pod_selector.empty() ? LabelSelector{} : parse_selector(options.pod_selector)),
      knows_daemon_sets_(std::ranges::any_of(
          context.cluster.workloads, [](const Workload& each) { return each.id.kind == OwnerKind::kDaemonSet; })) {}

/// kubectl's filters, in its order.
DrainFilter::Verdict DrainFilter::judge(const Pod& pod) const {
  const PodTemplate& from = *pod.pod_template;
  if (from.owner.kind == OwnerKind::kDaemonSet) {
    if (!knows_daemon_sets_ || workloads_.owner_of(pod) != nullptr)
      return {"DaemonSet-managed Pod", options_.ignore_daemon_sets ? "" : "--ignore-daemonsets"};
    if (!options_.force) return {fmt::format("its DaemonSet {} was not found", from.owner.name.text()), "--force"};
  }
  if (pod.is_mirror) return {"mirror Pod"};
  if (from.spec->has_empty_dir && !options_.delete_empty_dir_data)
    return {"Pod with local storage", "--delete-emptydir-data"};
  if (from.owner.kind == OwnerKind::kNone && !options_.force) return {"Pod that declares no controller", "--force"};
  return {};
}

Drainer::Drainer(const DrainFilter& filter, BudgetLedger ledger, control::Context& context, ClusterState& state,
                 const Engine& engine)
    : filter_(filter), ledger_(std::move(ledger)), state_(state), play_(context.cluster, state, engine, &context) {
  play_.on_change = [this](const Pod& pod, int pods) {
    if (on_change) on_change(pod, pods);
    ledger_.count(pod, pods);
  };
}

DrainPlan::Note Drainer::note(const Pod& pod, std::string reason, std::string_view flag) {
  return {&pod, play_.store().node_of(pod), std::move(reason), flag};
}

std::vector<const Pod*> Drainer::pods_to_evict(Symbol node) {
  const std::size_t blocked_before = plan_.blocked.size();
  std::vector<const Pod*> leaving;
  for (const auto& [id, pod] : state_.pods_on(node)) {
    if (!filter_.selects(*pod)) continue;
    auto [reason, flag] = filter_.judge(*pod);
    if (reason.empty()) {
      leaving.push_back(pod);
    } else {
      (flag.empty() ? plan_.skipped : plan_.blocked).push_back(note(*pod, std::move(reason), flag));
    }
  }
  if (plan_.blocked.size() == blocked_before) return leaving;
  for (const Pod* pod : leaving)
    plan_.held.push_back(note(*pod, fmt::format("node {} has a pod that blocks", node.text())));
  return {};
}

std::vector<const Pod*> Drainer::evict(std::vector<const Pod*> pods, bool have_waited) {
  using enum control::Departure::Cause;
  const bool deletes = filter_.options().disable_eviction;
  for (std::size_t before = SIZE_MAX; std::exchange(before, pods.size()) != pods.size(); have_waited = true) {
    std::erase_if(pods, [&](const Pod* pod) {
      if (play_.store().phase(*pod) == control::Phase::kGone) return true;
      if (!deletes && !ledger_.refusal(*pod).empty()) return false;
      if (have_waited)
        plan_.slowed.push_back(note(*pod, fmt::format("disruption budget {}", ledger_.budget_of(*pod).text())));
      play_.evict(*pod, deletes ? kDeleted : kEvicted);
      return true;
    });
    play_.run();
  }
  return pods;
}

void Drainer::note_blocked_by_budget(const Pod& pod) {
  plan_.blocked.push_back(note(pod, ledger_.refusal(pod), "--disable-eviction"));
}

void Drainer::note_if_budget_breaks(const Pod& pod, Symbol node, std::string_view how) {
  const std::string refusal = filter_.options().disable_eviction ? "" : ledger_.refusal(pod);
  if (!refusal.empty())
    plan_.blocked.push_back({&pod, node, fmt::format("{}: {}", how, refusal), "--disable-eviction"});
}

DrainPlan Drainer::finish(std::vector<Symbol> nodes) && {
  plan_.nodes = std::move(nodes);
  plan_.played = std::move(play_).finish();
  return std::move(plan_);
}

}  // namespace berth::plan
