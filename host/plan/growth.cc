#include "host/plan/growth.h"

#include <numeric>

#include "host/plan/fleet_search.h"
#include "host/plan/what_if.h"
#include "kernels/rules/key.h"

namespace berth::plan {
namespace {

Fleet with_counts(Fleet fleet, const Counts& counts) {
  for (std::size_t kind = 0; kind < fleet.size(); ++kind) fleet[kind].count = counts[kind];
  return fleet;
}

/// A DaemonSet's pod that does not fit its new node is not what the nodes are added for.
std::int64_t setbacks_of(const PlayResult& played) {
  return played.count_setbacks() - std::ranges::count_if(played.placements, [](const Decision& each) {
           return each.failure && each.pod->entry == QueueEntry::kFirst && each.pod->belongs_to_node();
         });
}

/// Whether every node turned the pod away for what the node is, which more nodes of the same kinds would too.
bool is_incurable(const Decision& decision) {
  using enum Reason;
  if (!decision.failure || decision.pod->belongs_to_node() || decision.pod->is_what_if) return false;
  const Failure& failure = *decision.failure;
  return failure.outcome == Outcome::kGated ||
         (failure.outcome == Outcome::kUnschedulable && decision.pod->pod_template->gang.empty() &&
          failure.reasons_without_victims == EnumSet{kPreemptionUnhelpful} &&
          failure.reasons.is_within({kCordoned, kTainted, kEnforcedAffinity, kNodeAffinity, kInsufficient}));
}

class Grower {
 public:
  Grower(const Cluster& cluster, const Engine& engine)
      : cluster_(cluster), engine_(engine), before_(play_queue(cluster, engine)) {}

  std::int64_t setbacks_with(const Fleet& fleet) const {
    if (size_of(fleet) == 0) return setbacks_of(before_);
    return play(fleet).setbacks;
  }

  FleetSearch::Found search(const Fleet& kinds) const {
    const Counts one_of_each(kinds.size(), 1);
    const std::int64_t most = most_useful_nodes(before_, cluster_, kinds.size());
    const bool may_grow = most > 0 && setbacks_of(before_) > 0;
    const auto setbacks = [&](const Counts& counts) { return setbacks_with(with_counts(kinds, counts)); };
    return FleetSearch(one_of_each, most, setbacks)
        .search(may_grow ? play(with_counts(kinds, one_of_each)).incurable : 0);
  }

  Fleet find_wider_fleet(const Fleet& fleet, std::int64_t setbacks) const {
    constexpr std::size_t kMostKinds = 12;
    Fleet kinds = fleet;
    for (const NodePtr& node : other_kinds_of_node(cluster_, fleet, kMostKinds)) kinds.push_back({node, 0});
    if (kinds.size() == fleet.size()) return {};
    // One try tells whether a search is worth its many.
    constexpr std::int64_t kMostMoreInTry = 64;
    Fleet more = kinds;
    for (control::NodeCount& each : more)
      each.count =
          std::min(each.count + std::min(setbacks, kMostMoreInTry), most_useful_nodes(before_, cluster_, kinds.size()));
    if (setbacks_with(more) >= setbacks) return {};
    Fleet wider = with_counts(kinds, search(kinds).counts);
    std::erase_if(wider, [](const control::NodeCount& each) { return each.count == 0; });
    return wider;
  }

 private:
  struct Played {
    std::int64_t setbacks;
    std::int64_t incurable;
  };

  Played play(const Fleet& fleet) const {
    std::vector<std::pair<NodePtr, std::int64_t>> key;
    for (const auto& [like, count] : fleet) key.emplace_back(like, count);
    if (played_.contains(key)) return played_.at(key);
    Cluster grown = cluster_;
    control::add_nodes(fleet, grown);
    const PlayResult result = play_queue(grown, engine_);
    return played_[key] = {setbacks_of(result), std::ranges::count_if(result.placements, is_incurable)};
  }

  mutable std::map<std::vector<std::pair<NodePtr, std::int64_t>>, Played> played_;
  const Cluster& cluster_;
  const Engine& engine_;
  PlayResult before_;
};

}  // namespace

std::int64_t size_of(const Fleet& fleet) {
  return std::transform_reduce(fleet.begin(), fleet.end(), std::int64_t{0}, std::plus{},
                               std::mem_fn(&control::NodeCount::count));
}

std::int64_t most_useful_nodes(const PlayResult& played, const Cluster& cluster, std::size_t kinds) {
  std::int64_t pods = std::ssize(played.placements) + std::ssize(played.replacements);
  for (const control::RolloutStatus& each : played.workloads) pods += each.completes() ? 0 : each.desired;
  return std::min(pods, (kMaxNodes - std::ssize(cluster.nodes)) / static_cast<std::int64_t>(kinds));
}

std::vector<NodePtr> other_kinds_of_node(const Cluster& cluster, const Fleet& fleet, std::size_t most) {
  absl::flat_hash_set<std::size_t> seen;
  for (const control::NodeCount& each : fleet) seen.insert(control::kind_of_node(*each.like));
  std::vector<NodePtr> models;
  for (const NodePtr& node : cluster.nodes) {
    if (models.size() < most && !node->is_what_if && seen.insert(control::kind_of_node(*node)).second)
      models.push_back(node);
  }
  return models;
}

Growth plan_growth(std::span<const NodePtr> like, Cluster& cluster, const Engine& engine) {
  Fleet kinds;
  for (const NodePtr& node : like) {
    if (std::ranges::count(kinds, node, &control::NodeCount::like) == 0) kinds.push_back({node, 0});
  }
  const Grower grower(cluster, engine);
  const auto [counts, setbacks] = grower.search(kinds);
  Growth growth{with_counts(kinds, counts), grower.setbacks_with(kinds), grower.setbacks_with(kinds) - setbacks};
  if (setbacks > 0) growth.wider_fleet = grower.find_wider_fleet(growth.fleet, setbacks);
  control::add_nodes(growth.fleet, cluster);
  growth.played = play_queue(cluster, engine);
  return growth;
}

}  // namespace berth::plan
