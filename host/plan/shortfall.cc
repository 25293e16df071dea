#include "host/plan/shortfall.h"

#include <cmath>
#include <queue>

#include "host/model/requests.h"
#include "host/plan/node_loads.h"
#include "host/plan/play.h"

namespace berth::plan {
namespace {

/// Sums of doubles are not exact, and a bound must err toward letting a mix through.
constexpr double kSlack = 1 - 1e-9;

bool runs_everywhere(Plugin plugin, const SchedulerConfig& config) {
  return std::ranges::all_of(config.profiles, [&](const Profile& each) { return each.runs(plugin, Point::kFilter); });
}

/// The requests of the pending pods, and the different specs among them.
struct Demand {
  explicit Demand(const Cluster& cluster) {
    for (const Pod& pod : cluster.pods) {
      if (!pod.is_pending()) continue;
      const auto [entry, is_new] = requests.try_emplace(&pod.spec());
      if (is_new)
        (entry->second = total_requests(pod.spec(), RequestUse::kFilter))[names::kPods] = Quantity::from_units(1);
      for (const auto& [name, quantity] : entry->second) total[name] += static_cast<double>(quantity.amount(name));
      top_priority = std::max(top_priority, pod.pod_template->priority);
    }
  }

  bool could_use(const NodeLoad& load, const SchedulerConfig& config) const {
    if (!runs_everywhere(Plugin::kNodeAffinity, config) || !runs_everywhere(Plugin::kTaintToleration, config))
      return true;
    return std::ranges::any_of(requests, [&](const auto& each) {
      return each.first->selects(*load.node) && tolerates_hard_taints(load.node->taints, each.first->tolerations);
    });
  }

  absl::flat_hash_map<const PodSpec*, ResourceList> requests;
  SymbolMap<double> total;
  std::int32_t top_priority = INT32_MIN;
};

class MixLister {
 public:
  MixLister(std::span<const Shortfall> shortfalls, const Counts& prices, std::int64_t most_of_each, std::int64_t limit,
            std::size_t most)
      : shortfalls_(shortfalls),
        prices_(prices),
        most_of_each_(most_of_each),
        limit_(limit),
        most_(most),
        counts_(prices.size()) {}

  Candidates list() && {
    const double least = least_price_from(0);
    visit(0, 0);
    Candidates candidates{
        {}, visits_left_ > 0 ? limit_ : static_cast<std::int64_t>(std::min(least, static_cast<double>(limit_)))};
    for (; !cheapest_.empty(); cheapest_.pop()) candidates.mixes.push_back(cheapest_.top().second);
    std::ranges::reverse(candidates.mixes);
    return candidates;
  }

 private:
  /// What the kinds from this one on must at least cost, given the counts before it.
  double least_price_from(std::size_t kind) const {
    double least = 0;
    for (const auto& [needed, supplied] : shortfalls_) {
      double left = needed * kSlack;
      for (std::size_t each = 0; each < kind; ++each) left -= supplied[each] * static_cast<double>(counts_[each]);
      double best_rate = HUGE_VAL;
      for (std::size_t each = kind; each < prices_.size(); ++each) {
        if (supplied[each] > 0) best_rate = std::min(best_rate, static_cast<double>(prices_[each]) / supplied[each]);
      }
      if (left > 0) least = std::max(least, left * best_rate);
    }
    return least;
  }

  void visit(std::size_t kind, std::int64_t spent) {
    const double least_more = least_price_from(kind);
    if (--visits_left_ <= 0 || static_cast<double>(spent) + least_more >= static_cast<double>(limit_)) return;
    if (kind == prices_.size()) return keep(spent);
    // The last kind must make up all that is left.
    std::int64_t& count = counts_[kind];
    count = kind + 1 == prices_.size() ? static_cast<std::int64_t>(least_more / static_cast<double>(prices_[kind])) : 0;
    for (; count <= most_of_each_ && spent + count * prices_[kind] < limit_ && visits_left_ > 0; ++count)
      visit(kind + 1, spent + count * prices_[kind]);
  }

  void keep(std::int64_t price) {
    cheapest_.emplace(price, counts_);
    if (cheapest_.size() <= most_) return;
    limit_ = cheapest_.top().first;
    cheapest_.pop();
  }

  std::span<const Shortfall> shortfalls_;
  const Counts& prices_;
  std::int64_t most_of_each_;
  std::int64_t limit_;
  std::size_t most_;
  Counts counts_;
  std::int64_t visits_left_ = 20'000'000;
  std::priority_queue<std::pair<std::int64_t, Counts>> cheapest_;
};

}  // namespace

std::vector<Shortfall> find_shortfalls(const Cluster& cluster, std::span<const NodePtr> kinds,
                                       const SchedulerConfig& config) {
  // A rollout frees room as it goes, and may take back pods that are pending.
  if (has_rollouts(cluster) || !runs_everywhere(Plugin::kNodeResourcesFit, config)) return {};
  const Demand demand(cluster);
  // Every pod that could be preempted counts as gone.
  PlayResult making_way;
  for (const Pod& pod : cluster.pods) {
    if (pod.holds_node() && pod.pod_template->priority < demand.top_priority) making_way.deleted.push_back(&pod);
  }
  std::vector<NodeLoad> loads = measure_loads(cluster, making_way);
  std::erase_if(loads, [&](const NodeLoad& each) { return !demand.could_use(each, config); });

  std::vector<Shortfall> shortfalls;
  for (const auto& [name, total] : demand.total) {
    const Symbol resource = name;
    const bool is_ignored =
        std::ranges::any_of(config.profiles, [&](const Profile& each) { return each.ignores(resource); });
    if (is_ignored || !(is_tracked(resource) || resource == names::kPods)) continue;
    Shortfall& shortfall = shortfalls.emplace_back(Shortfall{total * kSlack});
    for (const NodeLoad& each : loads) shortfall.needed -= static_cast<double>(each.free(resource));
    for (const NodePtr& each : kinds)
      shortfall.supplied.push_back(static_cast<double>(each->allocatable.get(resource).amount(resource)));
  }
  return shortfalls;
}

Candidates list_cheapest(std::span<const Shortfall> shortfalls, const Counts& prices, std::int64_t most_of_each,
                         std::int64_t limit, std::size_t most) {
  return MixLister(shortfalls, prices, most_of_each, limit, most).list();
}

}  // namespace berth::plan
