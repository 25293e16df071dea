#include "host/model/cluster.h"

#include <algorithm>

#include "host/base/stable_hash.h"

namespace berth {
namespace {

/// Sorting reads each rank many times, and a template is seldom in the cache.
struct Ranked {
  Ranked(const Pod& of, std::uint64_t seed)
      : entry(of.entry),
        priority(of.pod_template->priority),
        turn(seed != 0 ? turn_of_workload(hash_workload(of), seed) : 0),
        created(of.created),
        pod(&of) {}

  QueueEntry entry;
  std::int32_t priority;
  std::uint64_t turn;
  std::int64_t created;
  const Pod* pod;
};

std::vector<const Pod*> in_order(std::vector<Ranked> ranked) {
  const auto goes_before = [](const Ranked& a, const Ranked& b) {
    return std::tie(a.entry, b.priority, a.turn, a.created) < std::tie(b.entry, a.priority, b.turn, b.created);
  };
  if (!std::ranges::is_sorted(ranked, goes_before)) std::ranges::stable_sort(ranked, goes_before);
  std::vector<const Pod*> pods(ranked.size());
  std::ranges::transform(ranked, pods.begin(), &Ranked::pod);
  return pods;
}

}  // namespace

std::uint64_t hash_workload(const Pod& pod) {
  const PodTemplate& from = *pod.pod_template;
  const std::string_view name = !from.gang.empty()                    ? from.gang.text()
                                : from.owner.kind != OwnerKind::kNone ? from.owner.name.text()
                                                                      : pod.name;
  return stable_hash(name, stable_hash("/", stable_hash(from.name_space.text())));
}

std::uint64_t turn_of_workload(std::uint64_t hash, std::uint64_t seed) { return mix_bits(hash + mix_bits(seed)); }

std::vector<const Pod*> Cluster::queue(std::uint64_t seed) const {
  std::vector<Ranked> ranked;
  for (const Pod& pod : pods) {
    if (pod.is_pending()) ranked.emplace_back(pod, seed);
  }
  return in_order(std::move(ranked));
}

void sort_queue(std::vector<const Pod*>& pods, std::uint64_t seed) {
  std::vector<Ranked> ranked;
  ranked.reserve(pods.size());
  for (const Pod* pod : pods) ranked.emplace_back(*pod, seed);
  pods = in_order(std::move(ranked));
}

}  // namespace berth
