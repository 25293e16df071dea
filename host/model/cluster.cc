#include "host/model/cluster.h"

#include <algorithm>

namespace berth {

std::vector<const Pod*> Cluster::queue() const {
  std::vector<const Pod*> pending;
  for (const Pod& pod : pods) {
    if (pod.is_pending()) pending.push_back(&pod);
  }
  sort_queue(pending);
  return pending;
}

void sort_queue(std::vector<const Pod*>& pods) {
  using Rank = std::tuple<QueueEntry, std::int64_t, std::int64_t>;
  const auto rank_of = [](const Pod* pod) {
    return Rank(pod->entry, -std::int64_t{pod->pod_template->priority}, pod->created);
  };
  // Sorting reads each rank many times, and a template is seldom in the cache.
  std::vector<std::pair<Rank, const Pod*>> ranked;
  ranked.reserve(pods.size());
  for (const Pod* pod : pods) ranked.emplace_back(rank_of(pod), pod);
  const auto goes_before = [](const auto& a, const auto& b) { return a.first < b.first; };
  if (std::ranges::is_sorted(ranked, goes_before)) return;
  std::ranges::stable_sort(ranked, goes_before);
  std::ranges::transform(ranked, pods.begin(), [](const auto& each) { return each.second; });
}

}  // namespace berth
