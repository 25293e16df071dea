#include "host/model/cluster.h"

#include <algorithm>

namespace berth {
namespace {

/// SplitMix64's last step. Unlike a library's hash, it is the same everywhere.
std::uint64_t mix(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

/// Equal for the pods of a gang, and otherwise for those of a controller.
std::uint64_t turn_of_workload(const Pod& pod, std::uint64_t seed) {
  const PodTemplate& from = *pod.pod_template;
  const std::string_view name = !from.gang.empty()                    ? from.gang.text()
                                : from.owner.kind != OwnerKind::kNone ? from.owner.name.text()
                                                                      : pod.name;
  std::uint64_t turn = mix(seed);
  for (const std::string_view text : {from.name_space.text(), std::string_view("/"), name}) {
    for (const unsigned char each : text) turn = mix(turn + each);
  }
  return turn;
}

/// Sorting reads each rank many times, and a template is seldom in the cache.
struct Ranked {
  Ranked(const Pod& of, std::uint64_t seed)
      : entry(of.entry),
        priority(of.pod_template->priority),
        turn(seed != 0 ? turn_of_workload(of, seed) : 0),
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
