#include "host/plan/replays.h"

#include <mutex>

namespace berth::plan {
namespace {

Replay replay(const VariantFlags& variant, SchedulerConfig config, const Cluster& cluster, const Engine& like) {
  apply_weights(variant.weights, config);
  const Engine engine{config, like.backend, like.host};
  ClusterState state(cluster);
  Play play(cluster, state, engine);
  play.shuffle = variant.shuffle;
  play.start();
  const PlayResult played = std::move(play).finish();

  Replay totals{.fits = played.all_fits(), .is_finished = true};
  NodeNames used;
  for (const Decision& each : played.placements) {
    ++(each.failure ? totals.unplaced : totals.placed);
    if (!each.failure) used.insert(each.node);
  }
  totals.nodes_used = static_cast<std::int32_t>(used.size());
  totals.nodes_added = static_cast<std::int32_t>(std::ranges::count(cluster.nodes, true, &Node::is_what_if));
  return totals;
}

}  // namespace

std::vector<Replay> replay_all(const VariantSpace& space, const ReplayInput& input, const std::atomic<bool>& stop,
                               const std::function<void(double)>& on_progress) {
  // The last variant has the greatest of every number, so whatever is past a limit fails at once.
  const VariantFlags greatest = space.at(space.size() - 1);
  for (SchedulerConfig config : input.configs) apply_weights(greatest.weights, config);
  if (!greatest.what_if.add_nodes.empty()) {
    Cluster largest = input.cluster;
    apply(greatest.what_if, largest);
  }

  std::vector<Replay> replays(space.size());
  std::atomic<std::size_t> next = 0;
  std::mutex progress;
  const auto work = [&] {
    Cluster changed;
    std::optional<std::vector<std::string>> nodes_in_it;
    for (std::size_t index = next++; index < replays.size() && !stop; index = next++) {
      const VariantFlags variant = space.at(index);
      if (std::exchange(nodes_in_it, variant.what_if.add_nodes) != variant.what_if.add_nodes)
        apply(variant.what_if, changed = input.cluster);
      replays[index] = replay(variant, input.configs[space.config_of(index)], changed, input.engine);
      const std::scoped_lock lock(progress);
      if (on_progress) on_progress(static_cast<double>(index) / static_cast<double>(replays.size()));
    }
  };
  const auto serves_many = [&](const SchedulerConfig& each) {
    return Engine{each, input.engine.backend, input.engine.host}.serves_many_threads();
  };
  run_on_threads(std::ranges::all_of(input.configs, serves_many) ? replays.size() : 1, work);
  return replays;
}

std::vector<Setting> rank_settings(const VariantSpace& space, std::span<const Replay> replays) {
  std::vector<Setting> settings;
  for (std::size_t first = 0; first < replays.size(); first += space.orders()) {
    Setting setting{first};
    for (const Replay& each : replays.subspan(first, space.orders())) {
      if (!each.is_finished) continue;
      if (setting.orders++ == 0) setting.first_variant = &each - replays.data();
      setting.nodes_added = each.nodes_added;
      setting.orders_that_fit += each.fits ? 1 : 0;
      setting.fewest_placed = std::min(setting.fewest_placed, each.placed);
      setting.most_placed = std::max(setting.most_placed, each.placed);
      setting.mean_unplaced += each.unplaced;
      setting.mean_nodes_used += each.nodes_used;
    }
    if (setting.orders == 0) continue;
    setting.mean_unplaced /= static_cast<double>(setting.orders);
    setting.mean_nodes_used /= static_cast<double>(setting.orders);
    settings.push_back(setting);
  }
  std::ranges::stable_sort(settings, {}, [](const Setting& each) {
    return std::tuple(-static_cast<double>(each.orders_that_fit) / static_cast<double>(each.orders), each.mean_unplaced,
                      each.nodes_added, each.mean_nodes_used);
  });
  return settings;
}

PlayResult play_variant(const VariantFlags& variant, SchedulerConfig config, Cluster& cluster, const Engine& engine) {
  apply_weights(variant.weights, config);
  apply(variant.what_if, cluster);
  cluster.shuffle = variant.shuffle;
  return play_queue(cluster, {config, engine.backend, engine.host});
}

}  // namespace berth::plan
