#include "host/plan/growth.h"

#include <numeric>

#include "host/plan/smallest.h"
#include "host/plan/what_if.h"
#include "kernels/rules/key.h"

namespace berth::plan {
namespace {

Fleet with_each(Fleet fleet, std::int64_t count) {
  for (control::NodeCount& each : fleet) each.count = count;
  return fleet;
}

/// A DaemonSet's pod that does not fit its new node is not what the nodes are added for.
std::int64_t setbacks_of(const PlayResult& played) {
  return played.count_setbacks() - std::ranges::count_if(played.placements, [](const Decision& each) {
           return each.failure && each.pod->entry == QueueEntry::kFirst && each.pod->belongs_to_node();
         });
}

class FleetSearch {
 public:
  struct Found {
    Fleet fleet;
    std::int64_t setbacks;
  };

  FleetSearch(const Cluster& cluster, const Engine& engine) : cluster_(cluster), engine_(engine) {
    const PlayResult played = play_queue(cluster, engine);
    setbacks_before_ = setbacks_of(played);
    // No more can help than give each pod a node of its own.
    plenty_ = std::ssize(played.placements) + std::ssize(played.replacements);
    for (const control::RolloutStatus& each : played.workloads) plenty_ += each.completes() ? 0 : each.desired;
  }

  std::int64_t setbacks_before() const { return setbacks_before_; }
  std::int64_t most_of_each(std::size_t kinds) const {
    return std::min(plenty_, (kMaxNodes - std::ssize(cluster_.nodes)) / static_cast<std::int64_t>(kinds));
  }

  std::int64_t setbacks_with(const Fleet& fleet) const {
    if (size_of(fleet) == 0) return setbacks_before_;
    Cluster grown = cluster_;
    control::add_nodes(fleet, grown);
    return setbacks_of(play_queue(grown, engine_));
  }

  Found search(const Fleet& kinds) const {
    Found best = search_evenly(kinds);
    if (kinds.size() == 1) return best;
    trim(best);
    // One large kind may do what takes more nodes of a mix.
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      const auto alone = [&](std::int64_t count) {
        Fleet fleet = with_each(kinds, 0);
        fleet[kind].count = count;
        return fleet;
      };
      const auto suffices = [&](std::int64_t count) { return setbacks_with(alone(count)) <= best.setbacks; };
      const std::int64_t fewer = size_of(best.fleet) - 1;
      if (fewer > 0 && suffices(fewer)) best.fleet = alone(smallest_between(0, fewer, suffices));
    }
    return best;
  }

 private:
  Found search_evenly(const Fleet& kinds) const {
    const std::int64_t plenty = most_of_each(kinds.size());
    std::int64_t fewest = setbacks_before_;
    std::int64_t too_few = -1;
    std::int64_t enough = 0;
    for (std::int64_t nodes = 0; fewest > 0 && nodes < plenty;) {
      const std::int64_t last = std::exchange(nodes, std::clamp<std::int64_t>(2 * nodes, 1, plenty));
      if (const std::int64_t setbacks = setbacks_with(with_each(kinds, nodes)); setbacks < fewest)
        std::tie(fewest, too_few, enough) = std::tuple(setbacks, last, nodes);
    }
    const auto suffices = [&](std::int64_t nodes) { return setbacks_with(with_each(kinds, nodes)) <= fewest; };
    return {with_each(kinds, smallest_between(too_few, enough, suffices)), fewest};
  }

  /// The last kinds first, since the user has named the first ones first.
  void trim(Found& found) const {
    for (std::int64_t before = INT64_MAX; std::exchange(before, size_of(found.fleet)) != size_of(found.fleet);) {
      for (std::size_t kind = found.fleet.size(); kind-- > 0;) {
        const auto suffices = [&](std::int64_t count) {
          Fleet fewer = found.fleet;
          fewer[kind].count = count;
          return setbacks_with(fewer) <= found.setbacks;
        };
        std::int64_t& count = found.fleet[kind].count;
        if (count > 0 && suffices(count - 1)) count = smallest_between(-1, count - 1, suffices);
      }
    }
  }

  const Cluster& cluster_;
  const Engine& engine_;
  std::int64_t setbacks_before_ = 0;
  std::int64_t plenty_ = 0;
};

Fleet find_wider_fleet(const FleetSearch& search, const FleetSearch::Found& found, const Cluster& cluster) {
  constexpr std::size_t kMostKinds = 12;
  Fleet kinds = found.fleet;
  for (const NodePtr& node : other_kinds_of_node(cluster, found.fleet, kMostKinds)) kinds.push_back({node, 0});
  if (kinds.size() == found.fleet.size()) return {};
  // One try tells whether a search is worth its many.
  constexpr std::int64_t kMostMoreInTry = 64;
  Fleet more = kinds;
  for (control::NodeCount& each : more)
    each.count = std::min(each.count + std::min(found.setbacks, kMostMoreInTry), search.most_of_each(kinds.size()));
  if (search.setbacks_with(more) >= found.setbacks) return {};
  Fleet wider = search.search(kinds).fleet;
  std::erase_if(wider, [](const control::NodeCount& each) { return each.count == 0; });
  return wider;
}

}  // namespace

std::int64_t size_of(const Fleet& fleet) {
  return std::transform_reduce(fleet.begin(), fleet.end(), std::int64_t{0}, std::plus{},
                               std::mem_fn(&control::NodeCount::count));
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

Growth plan_growth(std::span<const std::string> like, Cluster& cluster, const Engine& engine) {
  Fleet kinds;
  for (const std::string& name : like) {
    const NodePtr& node = node_named(name, cluster.nodes);
    if (std::ranges::count(kinds, node, &control::NodeCount::like) == 0) kinds.push_back({node, 0});
  }
  const FleetSearch search(cluster, engine);
  const FleetSearch::Found found = search.search(kinds);
  Growth growth{found.fleet, search.setbacks_before(), search.setbacks_before() - found.setbacks};
  if (found.setbacks > 0) growth.wider_fleet = find_wider_fleet(search, found, cluster);
  control::add_nodes(growth.fleet, cluster);
  growth.played = play_queue(cluster, engine);
  return growth;
}

}  // namespace berth::plan
