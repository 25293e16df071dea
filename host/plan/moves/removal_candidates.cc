#include "host/plan/moves/removal_candidates.h"

#include <cmath>

namespace berth::plan {
namespace {

/// Evenly, from the pods that will need a node.
std::vector<const Pod*> sample_pods(std::span<const RemovalCandidate> candidates, std::span<const Pod* const> queue) {
  constexpr std::size_t kMostSampled = 128;
  std::vector<const Pod*> all(queue.begin(), queue.end());
  for (const RemovalCandidate& each : candidates) {
    for (const EvictionUnit& unit : each.movable) all.insert(all.end(), unit.begin(), unit.end());
  }
  std::vector<const Pod*> sample;
  for (std::size_t index = 0; index < all.size(); index += 1 + all.size() / kMostSampled) sample.push_back(all[index]);
  return sample;
}

/// Nodes of one type differ a little in what they offer. Rounded, they tie, and the fuller one is kept.
double roughly(double worth) {
  constexpr double kStepsPerDoubling = 16;
  return worth > 0 ? std::exp2(std::round(std::log2(worth) * kStepsPerDoubling) / kStepsPerDoubling) : 0;
}

}  // namespace

RemovalCandidates::RemovalCandidates(std::vector<RemovalCandidate> candidates, TrialCluster& base, AmountTable& table)
    : candidates_(std::move(candidates)), table_(table), spare_(table.none()) {
  const std::vector<const Pod*> sample = sample_pods(candidates_, base.queue);
  const auto share_admitted = [&](const Node& node) {
    const Amounts allocatable = table.allocatable(node);
    const auto admitted = std::ranges::count_if(
        sample, [&](const Pod* pod) { return admits(node, *pod) && covers(allocatable, table.requests(*pod)); });
    return static_cast<double>(admitted) / static_cast<double>(std::max<std::size_t>(sample.size(), 1));
  };
  for (const Pod* pod : base.queue) spare_ -= table.requests(*pod);
  usable_spare_ = spare_;
  absl::flat_hash_map<const Node*, double> shares;
  for (const NodePtr& node : base.cluster.nodes) {
    const Amounts free = at_least_zero(table.free(*node, base.state()));
    spare_ += free;
    if ((shares[node.get()] = share_admitted(*node)) > 0) usable_spare_ += free;
  }

  for (RemovalCandidate& each : candidates_) {
    each.free = at_least_zero(table.free(*each.node, base.state()));
    each.load = table.none();
    for (const EvictionUnit& unit : each.movable) {
      for (const Pod* pod : unit) {
        ++each.pods;
        each.load += table.requests(*pod);
        each.largest_pod = std::max(each.largest_pod, table.weight(table.requests(*pod)));
      }
    }
    each.worth = roughly(shares[each.node] * table.weight(each.free + each.load));
  }
  std::ranges::stable_sort(candidates_, std::greater{}, [&](const RemovalCandidate& each) {
    return std::pair(each.worth, table.weight(each.load));
  });
}

Amounts RemovalCandidates::spare_without(const Removal& removal) const {
  Amounts spare = spare_;
  for (const std::size_t place : removal) spare -= candidates_[place].free + candidates_[place].load;
  return spare;
}

Symbol RemovalCandidates::lacking(const Amounts& spare) const {
  for (std::size_t resource = 0; resource < spare.size(); ++resource) {
    if (spare[resource] < 0) return table_.resource(resource);
  }
  return {};
}

Removal RemovalCandidates::first_guess() const {
  const auto room_of = [](const RemovalCandidate& each) -> Amounts {
    return each.worth > 0 ? Amounts(each.load + each.free) : each.load;
  };
  Amounts missing = -usable_spare_;
  for (const RemovalCandidate& each : candidates_) missing += room_of(each);
  Removal removal;
  for (std::size_t place = 0; place < candidates_.size(); ++place) {
    const Amounts room = room_of(candidates_[place]);
    if ((missing > 0.0 && room > 0.0).max()) {
      missing -= room;
    } else {
      removal.push_back(place);
    }
  }
  return removal;
}

void RemovalCandidates::sort_for_draining(Removal& removal) const {
  std::ranges::sort(removal, std::greater{}, [this](std::size_t place) {
    const RemovalCandidate& each = candidates_[place];
    // Empty nodes can go at once, and at no risk.
    return std::tuple(each.pods == 0, each.largest_pod, table_.weight(each.load) / std::max(each.pods, 1L), place);
  });
}

std::vector<std::size_t> RemovalCandidates::others(const Removal& removal) const {
  std::vector<bool> is_removed(candidates_.size());
  for (const std::size_t place : removal) is_removed[place] = true;
  std::vector<std::size_t> left;
  for (std::size_t place = candidates_.size(); place-- > 0;) {
    if (!is_removed[place]) left.push_back(place);
  }
  return left;
}

}  // namespace berth::plan
