#include "host/model/cluster.h"

namespace berth {

std::vector<const Pod*> Cluster::queue() const {
  struct Entry {
    std::int32_t priority;
    std::int64_t created;
    const Pod* pod;
  };
  std::vector<Entry> entries;
  for (const Pod& pod : pods) {
    if (pod.is_pending()) entries.push_back({pod.pod_template->priority, pod.created, &pod});
  }
  const auto goes_first = [](const Entry& a, const Entry& b) {
    return std::tie(b.priority, a.created, a.pod) < std::tie(a.priority, b.created, b.pod);
  };
  if (!std::ranges::is_sorted(entries, goes_first)) std::ranges::sort(entries, goes_first);

  std::vector<const Pod*> ordered(entries.size());
  std::ranges::transform(entries, ordered.begin(), &Entry::pod);
  return ordered;
}

}  // namespace berth
