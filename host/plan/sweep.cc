#include "host/plan/sweep.h"

#include <fmt/format.h>

#include <atomic>
#include <map>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/plan/what_if.h"

namespace berth::plan {
namespace {

std::vector<Scenario> list_scenarios(Symbol label, Shard shard, const Cluster& cluster) {
  std::map<Symbol, std::vector<Symbol>> domains;
  for (const NodePtr& node : cluster.nodes) {
    if (const Symbol* value = node->labels.find(label)) domains[*value].push_back(node->name);
  }
  if (domains.empty()) throw InputError(fmt::format("--by: no node has the label \"{}\"", label.text()));
  std::vector<Scenario> scenarios;
  std::size_t number = 0;
  for (auto& [domain, nodes] : domains) {
    if (number++ % shard.count == shard.index) scenarios.push_back({domain, std::move(nodes)});
  }
  return scenarios;
}

void lose_nodes(Scenario& scenario, control::Context& context, ClusterState& state, const Engine& engine) {
  PlayResult result;  // Its pods outlast the trial.
  Play play(context.cluster, state, engine, &context);
  const Trial trial(state.undo_log());
  std::vector<const Pod*> pods;
  for (const Symbol node : scenario.nodes) {
    for (const auto& [id, pod] : state.pods_on(node)) pods.push_back(pod);
  }
  std::ranges::sort(pods);  // Into the order of the input.
  for (const Pod* pod : pods) play.evict(*pod, control::Departure::Cause::kEvicted);
  for (const Symbol node : scenario.nodes) state.remove_node(node);
  play.run();
  result = std::move(play).finish();

  scenario.displaced = std::ssize(result.placements);
  scenario.stranded = result.count_setbacks();
  scenario.evicted = result.count_victims();
  result.for_each_decision([&](const Decision& each) {
    const bool counts = each.pod->replaces_victim ? is_stranded(each) : each.failure != nullptr;
    scenario.lost += counts && each.failure->outcome == Outcome::kLost ? 1 : 0;
  });
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
  const std::int64_t count = parse_integer(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index >= count)
    throw InputError(fmt::format("--shard: \"{}\" is not I/N, with I from 0 to N-1", text));
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::vector<Scenario> sweep(Symbol label, Shard shard, const Cluster& cluster, const Engine& engine) {
  std::vector<Scenario> scenarios = list_scenarios(label, shard, cluster);

  // Each worker encodes the cluster once, and tries one scenario after another on it.
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    ClusterState state(cluster);
    control::Context context(cluster);
    for (std::size_t index = next++; index < scenarios.size(); index = next++)
      lose_nodes(scenarios[index], context, state, engine);
  };
  run_on_threads(engine.serves_many_threads() ? scenarios.size() : 1, work);
  std::ranges::stable_sort(scenarios, std::greater{},
                           [](const Scenario& each) { return std::tie(each.stranded, each.evicted, each.displaced); });
  return scenarios;
}

PlayResult play_out(const Scenario& scenario, Cluster& cluster, const Engine& engine) {
  for (Pod& pod : cluster.pods) pod.is_what_if = false;
  remove_nodes({scenario.nodes.begin(), scenario.nodes.end()}, cluster);
  for (Pod& pod : cluster.pods) pod.nominated = {};
  return play_queue(what_if_queue(cluster), cluster, engine);
}

}  // namespace berth::plan
