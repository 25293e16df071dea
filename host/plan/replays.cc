#include "host/plan/replays.h"

#include <fmt/format.h>

#include <mutex>
#include <numeric>
#include <random>

#include "host/plan/kernel_replays.h"
#include "host/replay/replayer.h"

namespace berth::plan {
namespace {

/// Plays these variants with the ordinary solver, on every thread that it may use, for as long as `take` gives true.
void play_each(std::span<const std::size_t> indices, const VariantSpace& space, const ReplayInput& input,
               const std::function<bool(std::size_t, const Replay&)>& take) {
  std::atomic<std::size_t> next = 0;
  std::mutex taking;
  const auto work = [&] {
    Cluster changed;
    std::optional<std::vector<std::string>> nodes_in_it;
    for (std::size_t place = next++; place < indices.size(); place = next++) {
      VariantFlags variant = space.at(indices[place]);
      const WhatIf what_if = std::exchange(variant.what_if, {});
      if (std::exchange(nodes_in_it, what_if.add_nodes) != what_if.add_nodes) apply(what_if, changed = input.cluster);
      const Replay own =
          summarise(play_variant(variant, input.configs[space.config_of(indices[place])], changed, input.engine));
      const std::scoped_lock lock(taking);
      if (!take(indices[place], own)) next = indices.size();
    }
  };
  const auto serves_many = [&](const SchedulerConfig& each) {
    return Engine{each, input.engine.backend, input.engine.host}.serves_many_threads();
  };
  run_on_threads(std::ranges::all_of(input.configs, serves_many) ? indices.size() : 1, work);
}

std::vector<Setting> rank_settings(const VariantSpace& space, std::span<const Replay> replays) {
  std::vector<Setting> settings;
  for (std::size_t first = 0; first < replays.size(); first += space.orders()) {
    Setting setting{first};
    for (const Replay& each : replays.subspan(first, space.orders())) {
      if (!each.is_finished) continue;
      if (setting.orders++ == 0) setting.first_variant = &each - replays.data();
      setting.orders_that_fit += each.fits ? 1 : 0;
      setting.fewest_placed = std::min(setting.fewest_placed, each.placed);
      setting.most_placed = std::max(setting.most_placed, each.placed);
      setting.mean_unplaced += each.unplaced;
      setting.mean_nodes_used += each.nodes_used;
    }
    if (setting.orders == 0) continue;
    for (const std::int64_t count : space.nodes_added(first)) setting.nodes_added += count;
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

/// In order, and only those that the kernel has finished. The sample is another in each run.
std::vector<std::size_t> choose_checks(const Replays& replays) {
  constexpr std::size_t kOneIn = 128;
  constexpr std::size_t kLargestSample = 16;
  const auto is_unchecked = [&](std::size_t index) {
    return replays.all[index].is_finished && !replays.all[index].is_handed_back;
  };
  std::vector<std::size_t> all(replays.all.size());
  std::iota(all.begin(), all.end(), 0);
  std::erase_if(all, std::not_fn(is_unchecked));
  std::vector<std::size_t> chosen;
  std::ranges::sample(all, std::back_inserter(chosen), std::min(all.size() / kOneIn + 1, kLargestSample),
                      std::mt19937(std::random_device()()));
  for (const Setting& each : std::span(replays.settings).first(std::min(kSettingsShown, replays.settings.size()))) {
    if (is_unchecked(each.first_variant) && std::ranges::count(chosen, each.first_variant) == 0)
      chosen.push_back(each.first_variant);
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

Replay summarise(const PlayResult& played) {
  const replay::Totals totals = replay::totals_of(played.placements);
  return {totals.hash, totals.placed, totals.unplaced, totals.nodes_used, played.all_fits(), true};
}

Replays replay_all(const VariantSpace& space, const ReplayInput& input, const std::atomic<bool>& stop,
                   const std::function<void(double)>& on_progress) {
  // The first variant has the least of every number and the last the greatest, so a bad one fails at once.
  for (SchedulerConfig config : input.configs) apply_weights(space.at(space.size() - 1).weights, config);
  if (space.nodes_added(0) != space.nodes_added(space.size() - 1)) {
    Cluster smallest = input.cluster;
    apply(space.at(0).what_if, smallest);
  }

  Replays replays{std::vector<Replay>(space.size())};
  std::size_t finished = 0;
  const auto go_on = [&](std::size_t more) {
    if (on_progress) on_progress(static_cast<double>(finished += more) / static_cast<double>(space.size()));
    return !stop;
  };
  replay_on_kernel(space, input, replays, go_on);
  std::vector<std::size_t> handed_back;
  for (std::size_t index = 0; index < space.size() && !stop; ++index) {
    if (replays.all[index].is_handed_back) handed_back.push_back(index);
  }
  play_each(handed_back, space, input, [&](std::size_t index, const Replay& played) {
    (replays.all[index] = played).is_handed_back = true;
    return go_on(1);
  });

  replays.settings = rank_settings(space, replays.all);
  play_each(choose_checks(replays), space, input, [&](std::size_t index, const Replay& played) {
    if (played != replays.all[index])
      throw std::logic_error(
          fmt::format("the replay kernel and the solver disagree on the variant [{}]; please report this",
                      fmt::join(space.at(index).words(), " ")));
    ++replays.checked;
    return true;
  });
  return replays;
}

PlayResult play_variant(const VariantFlags& variant, SchedulerConfig config, Cluster& cluster, const Engine& engine) {
  apply_weights(variant.weights, config);
  apply(variant.what_if, cluster);
  cluster.shuffle = variant.shuffle;
  return play_queue(cluster, {config, engine.backend, engine.host});
}

}  // namespace berth::plan
