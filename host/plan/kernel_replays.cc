#include "host/plan/kernel_replays.h"

#include <deque>

#include "host/replay/coverage.h"
#include "host/replay/replayer.h"

namespace berth::plan {
namespace {

/// The cluster of the last variant, which has the greatest of every number. The others are parts of it.
struct LargestCluster {
  LargestCluster(const VariantSpace& space, Cluster input) : cluster(std::move(input)), fewest(space.nodes_added(0)) {
    WhatIf what_if = space.at(space.size() - 1).what_if;
    const std::vector<std::int64_t> most = space.nodes_added(space.size() - 1);
    absl::flat_hash_set<Symbol> varied;
    for (std::size_t axis = 0; axis < most.size(); ++axis) {
      const std::string& flag = what_if.add_nodes[axis];
      apply({.add_nodes = {flag}, .node_files = what_if.node_files}, cluster);
      std::vector<Symbol>& names = optional_nodes.emplace_back();
      for (const NodePtr& node : std::span(cluster.nodes).last(most[axis] - fewest[axis])) names.push_back(node->name);
      const Symbol like = what_if.model_named(flag.substr(0, flag.rfind('=')), cluster)->name;
      shifts_names |= varied.contains(like);
      if (!names.empty()) varied.insert(like);
    }
    what_if.add_nodes.clear();
    apply(what_if, cluster);
  }

  Cluster cluster;
  std::vector<std::int64_t> fewest;                 ///< For each --add-nodes.
  std::vector<std::vector<Symbol>> optional_nodes;  ///< Likewise.
  bool shifts_names = false;                        ///< A new node's name depends on the range before its own.
};

void hand_back(Replay& replay, std::string_view why, Replays& replays) {
  replay.is_handed_back = true;
  ++replays.handed_back[std::string(why)];
}

std::vector<replay::Totals> run_batch(std::span<const std::size_t> indices, const VariantSpace& space,
                                      const LargestCluster& largest, const replay::Replayer& replayer,
                                      const ReplayInput& input) {
  std::deque<SchedulerConfig> configs;
  std::deque<std::vector<std::int64_t>> counts;
  std::vector<replay::Replayer::Choice> choices;
  std::size_t setting = SIZE_MAX;
  for (const std::size_t index : indices) {
    if (std::exchange(setting, index / space.orders()) != index / space.orders()) {
      apply_weights(space.at(index).weights, configs.emplace_back(input.configs[space.config_of(index)]));
      std::vector<std::int64_t>& optional = counts.emplace_back(space.nodes_added(index));
      std::ranges::transform(optional, largest.fewest, optional.begin(), std::minus{});
    }
    choices.push_back({&configs.back(), counts.back(), space.seed_of(index)});
  }
  return replayer.run(choices, input.kernel);
}

}  // namespace

void replay_on_kernel(const VariantSpace& space, const ReplayInput& input, Replays& replays,
                      const std::function<bool(std::size_t)>& go_on) {
  const LargestCluster largest(space, input.cluster);
  for (std::size_t number = 0; number < space.configs(); ++number) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < space.size(); ++index) {
      if (space.config_of(index) == number) indices.push_back(index);
    }
    SchedulerConfig config = input.configs[number];
    apply_weights(space.at(indices.back()).weights, config);
    std::optional<replay::Replayer> replayer;
    try {
      if (largest.shifts_names) throw replay::NotCovered("two --add-nodes name the same node");
      replay::check_resources(largest.cluster);
      replayer.emplace(largest.cluster, config, largest.optional_nodes, input.engine.host,
                       input.engine.options.most_rows);
    } catch (const replay::NotCovered& why) {
      for (const std::size_t index : indices) hand_back(replays.all[index], why.what(), replays);
      continue;
    }
    for (std::span<const std::size_t> rest = indices; !rest.empty();) {
      const std::span<const std::size_t> batch = rest.first(std::min(rest.size(), replayer->batch_size(input.kernel)));
      rest = rest.subspan(batch.size());
      const std::vector<replay::Totals> results = run_batch(batch, space, largest, *replayer, input);
      for (std::size_t place = 0; place < batch.size(); ++place) {
        const auto [hash, placed, unplaced, nodes_used, end] = results[place];
        Replay& own = replays.all[batch[place]];
        if (end == replay::End::kFinished) {
          own = {hash, placed, unplaced, nodes_used, unplaced == 0, true};
        } else {
          hand_back(own, replay::describe(end), replays);
        }
      }
      if (!go_on(std::ranges::count(results, replay::End::kFinished, &replay::Totals::end))) return;
    }
  }
}

}  // namespace berth::plan
