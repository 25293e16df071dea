#include "host/plan/moves/upgrade.h"

#include "host/base/input_error.h"
#include "host/control/new_nodes.h"
#include "host/plan/moves/amounts.h"
#include "host/plan/moves/plan_trial.h"

namespace berth::plan {
namespace {

/// An old node, and the one that takes its place.
struct Succession {
  Symbol old;
  NodePtr successor;
  std::vector<const Pod*> pods;  ///< Pending, until it joins.
};

std::vector<Succession> add_successors(std::span<const Symbol> nodes, Cluster& cluster) {
  absl::flat_hash_map<Symbol, NodePtr> by_name;
  for (const NodePtr& node : cluster.nodes) by_name[node->name] = node;
  std::vector<control::NodeCount> fleet;
  for (const Symbol name : nodes) fleet.push_back({by_name[name], 1});
  control::add_nodes(fleet, cluster);

  std::vector<Succession> successions;
  absl::flat_hash_map<Symbol, std::size_t> places;
  for (const NodePtr& added : std::span(cluster.nodes).last(nodes.size())) {
    places[added->name] = successions.size();
    successions.push_back({nodes[successions.size()], added});
  }
  for (const Pod* pod : cluster.queue()) {
    if (const std::size_t* place = find_in(places, control::home_of(*pod))) successions[*place].pods.push_back(pod);
  }
  return successions;
}

class RollingUpgrade {
 public:
  explicit RollingUpgrade(TrialCluster& base) : base_(base), table_(base.cluster), trial_(base) {}

  Upgrade run(std::span<const Succession> all, UpgradeLimits limits,
              const std::function<void(double)>& on_progress) && {
    for (std::span<const Succession> left = all; !left.empty();) {
      const auto width = std::min<std::size_t>(limits.surge + limits.unavailable, left.size());
      if (!replace_together(left.first(width), std::min<std::size_t>(limits.surge, width))) break;
      left = left.subspan(width);
      if (on_progress) on_progress(1 - static_cast<double>(left.size()) / static_cast<double>(all.size()));
    }
    for (const Decision& stranded : trial_.unplaced()) waiting_since_.erase(stranded.pod);
    for (const auto& [pod, step] : waiting_since_) ++upgrade_.steps[step].waited;
    upgrade_.plan = std::move(trial_).finish();
    return std::move(upgrade_);
  }

 private:
  /// Pods that were pending before the upgrade take a new node as soon as it joins.
  void add(std::span<const Succession> nodes) {
    for (const Succession& each : nodes) {
      trial_.add_node(each.successor, each.old, each.pods);
      const Amounts room = table_.allocatable(*each.successor);
      std::vector<const Pod*> suited;
      std::ranges::copy_if(base_.queue, std::back_inserter(suited), [&](const Pod* pod) {
        return covers(room, table_.requests(*pod)) && admits(*each.successor, *pod);
      });
      trial_.offer(suited);
    }
    if (!nodes.empty()) trial_.retry();
  }

  /// False if that is blocked.
  bool replace_together(std::span<const Succession> nodes, std::size_t surge) {
    Upgrade::Step step;
    for (const Succession& each : nodes) trial_.cordon(each.old);
    add(nodes.first(surge));
    for (const Succession& each : nodes) {
      std::vector<const Pod*> pods = trial_.pods_to_evict(each.old);
      step.moved += std::ranges::count_if(pods, &Pod::is_active);
      trial_.evict(Action::Kind::kDrain, each.old, std::move(pods));
      if (trial_.is_blocked()) trial_.retry();
      if (trial_.is_blocked()) return false;
      step.nodes.push_back(each.old);
      step.added.push_back(each.successor->name);
    }
    for (const Succession& each : nodes) trial_.delete_node(each.old);
    trial_.retry();
    if (trial_.is_blocked()) return false;
    for (const Decision& each : trial_.unplaced()) waiting_since_.try_emplace(each.pod, upgrade_.steps.size());
    add(nodes.subspan(surge));
    upgrade_.steps.push_back(std::move(step));
    return true;
  }

  TrialCluster& base_;
  AmountTable table_;
  PlanTrial trial_;
  Upgrade upgrade_;
  absl::flat_hash_map<const Pod*, std::size_t> waiting_since_;  ///< The step.
};

/// The pods that kubectl stops at, on all the nodes, so that one run names every flag that is needed.
Upgrade look_for_blocks(std::span<const Symbol> nodes, TrialCluster& base) {
  PlanTrial trial(base);
  for (const Symbol node : nodes) trial.pods_to_evict(node);
  return {.plan = std::move(trial).finish()};
}

}  // namespace

Upgrade plan_upgrade(const DrainOptions& options, UpgradeLimits limits, Cluster& cluster, const Engine& engine,
                     const std::function<void(double)>& on_progress) {
  if (limits.surge == 0 && limits.unavailable == 0)
    throw InputError("--max-surge and --max-unavailable may not both be 0");
  std::vector<Symbol> nodes = nodes_to_drain(options, cluster);
  limits = {std::min(limits.surge, std::ssize(nodes)), std::min(limits.unavailable, std::ssize(nodes))};
  const std::vector<Succession> successions = add_successors(nodes, cluster);
  TrialCluster base(cluster, options, standing_queue(cluster), engine);
  NodeNames absent;
  for (const Succession& each : successions) base.state().remove_node(*absent.insert(each.successor->name).first);

  Upgrade upgrade = look_for_blocks(nodes, base);
  if (upgrade.completes()) {
    upgrade = RollingUpgrade(base).run(successions, limits, on_progress);
    // A budget may be waiting for a pod that is itself waiting for a node of the same step.
    const UpgradeLimits narrow{limits.surge, limits.surge > 0 ? 0 : 1};
    if (!upgrade.plan.drain.blocked.empty() && narrow.unavailable < limits.unavailable) {
      Upgrade slower = RollingUpgrade(base).run(successions, narrow, on_progress);
      slower.is_narrowed = true;
      if (slower.completes()) upgrade = std::move(slower);
    }
  }
  upgrade.nodes = std::move(nodes);
  for (const Symbol node : upgrade.plan.nodes(Action::Kind::kAdd)) absent.erase(node);
  upgrade.loads_after = upgrade.plan.loads_after(cluster);
  std::erase_if(upgrade.loads_after, [&](const NodeLoad& each) { return absent.contains(each.node->name); });
  return upgrade;
}

}  // namespace berth::plan
