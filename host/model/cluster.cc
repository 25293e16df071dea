#include "host/model/cluster.h"

#include <algorithm>

namespace berth {
namespace {

/// Sorting reads each rank many times, and a template is seldom in the cache.
struct Ranked {
  explicit Ranked(const Pod& of)
      : entry(of.entry), priority(of.pod_template->priority), created(of.created), pod(&of) {}

  QueueEntry entry;
  std::int32_t priority;
  std::int64_t created;
  const Pod* pod;
};

std::vector<const Pod*> in_order(std::vector<Ranked> ranked) {
  const auto goes_before = [](const Ranked& a, const Ranked& b) {
    return std::tie(a.entry, b.priority, a.created) < std::tie(b.entry, a.priority, b.created);
  };
  if (!std::ranges::is_sorted(ranked, goes_before)) std::ranges::stable_sort(ranked, goes_before);
  std::vector<const Pod*> pods(ranked.size());
  std::ranges::transform(ranked, pods.begin(), &Ranked::pod);
  return pods;
}

}  // namespace

std::vector<const Pod*> Cluster::queue() const {
  std::vector<Ranked> ranked;
  for (const Pod& pod : pods) {
    if (pod.is_pending()) ranked.emplace_back(pod);
  }
  return in_order(std::move(ranked));
}

void sort_queue(std::vector<const Pod*>& pods) {
  std::vector<Ranked> ranked;
  ranked.reserve(pods.size());
  for (const Pod* pod : pods) ranked.emplace_back(*pod);
  pods = in_order(std::move(ranked));
}

}  // namespace berth
