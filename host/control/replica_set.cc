#include "host/control/replica_set.h"

namespace berth::control {

std::vector<const Pod*> active_pods_of(const Workload& top, const PodStore& store) {
  std::vector<const Pod*> pods = store.pods_of(top);
  std::erase_if(pods, [](const Pod* each) { return each->terminating; });
  return pods;
}

void add_replicas(const Workload& top, const Workload& revision, std::int64_t count, PodStore& store) {
  store.expect_room_for(count);
  for (; count > 0; --count) store.create(store.context().factory.make(revision, {store.next_name(top)}));
}

void shed_replicas(std::vector<const Pod*>& pods, std::int64_t count, std::span<const Pod* const> related,
                   PodStore& store) {
  count = std::min(count, std::ssize(pods));
  if (count <= 0) return;
  absl::flat_hash_map<Symbol, int> pods_on;
  for (const Pod* each : related) pods_on[store.node_of(*each)] += has_node(store.phase(*each)) ? 1 : 0;
  // The least far along go first, then those that share a node with the most, then the youngest.
  using Rank = std::tuple<Phase, Health, int, std::int64_t, std::int64_t, std::size_t>;
  std::vector<std::pair<Rank, const Pod*>> ranked;
  ranked.reserve(pods.size());
  for (const Pod* each : pods)
    ranked.emplace_back(Rank{store.phase(*each), each->health, -pods_on[store.node_of(*each)], -each->started,
                             -each->created, ranked.size()},
                        each);
  std::ranges::nth_element(ranked, ranked.begin() + count - 1);
  for (const auto& [rank, pod] : std::span(ranked).first(count)) store.remove(*pod);
  std::erase_if(pods, [&](const Pod* each) { return store.phase(*each) == Phase::kGone; });
}

void scale_replicas(const Workload& top, const Workload& revision, PodStore& store) {
  std::vector<const Pod*> pods = active_pods_of(top, store);
  const std::int64_t missing = top.replicas - std::ssize(pods);
  if (missing > 0) add_replicas(top, revision, missing, store);
  if (top.is_played()) shed_replicas(pods, -missing, std::vector(pods), store);
}

}  // namespace berth::control
