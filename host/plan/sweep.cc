#include "host/plan/sweep.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <map>

#include "host/base/find_in.h"
#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/plan/settle.h"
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

void play(Scenario& scenario, const Cluster& cluster, const Residences& homes, ClusterState& state,
          const Engine& engine) {
  Cluster displaced;
  const Trial trial(state.undo_log());
  std::vector<std::size_t> indexes;
  for (const Symbol node : scenario.nodes) {
    state.remove_node(node);
    const std::vector<Residence>* pods = find_in(homes, node);
    if (pods == nullptr) continue;
    for (const Residence& each : *pods) {
      state.remove_pod(each.id);
      indexes.push_back(each.index);
    }
  }
  std::ranges::sort(indexes);
  displaced.pods.reserve(indexes.size());
  for (const std::size_t index : indexes) displace(displaced.pods.emplace_back(cluster.pods[index]));

  for (const Decision& decision : engine.place(displaced.queue(), state)) {
    ++scenario.displaced;
    scenario.evicted += std::ssize(decision.victims);
    if (!decision.failure) continue;
    ++scenario.stranded;
    scenario.lost += decision.failure->outcome == Outcome::kLost ? 1 : 0;
  }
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
  const Residences homes = residences(cluster);

  // Each worker encodes the cluster once, and tries one scenario after another on it.
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    ClusterState state(cluster);
    for (std::size_t index = next++; index < scenarios.size(); index = next++)
      play(scenarios[index], cluster, homes, state, engine);
  };
  const int workers = std::min(tbb::this_task_arena::max_concurrency(), next_id(scenarios));
  if (workers > 1 && engine.backend.runs_on_host() && !engine.config.extender_calls &&
      !engine.config.has_custom_plugins()) {
    tbb::parallel_for(0, workers, [&](int /*worker*/) { tbb::task_arena(1).execute(work); });
  } else {
    work();
  }
  std::ranges::stable_sort(scenarios, std::greater{},
                           [](const Scenario& each) { return std::tie(each.stranded, each.evicted, each.displaced); });
  return scenarios;
}

std::int64_t settle_what_if(Cluster& cluster, const Engine& engine) {
  const std::vector<const Pod*> queue = what_if_queue(cluster);
  if (queue.empty()) return 0;
  ClusterState state(cluster);
  settle(engine.place(queue, state), state, cluster);
  for (Pod& pod : cluster.pods) pod.is_what_if = false;
  return std::ranges::count_if(queue, &Pod::is_pending);
}

std::vector<Decision> play_out(const Scenario& scenario, Cluster& cluster, const Engine& engine) {
  remove_nodes({scenario.nodes.begin(), scenario.nodes.end()}, cluster);
  ClusterState state(cluster);
  return engine.place(what_if_queue(cluster), state);
}

}  // namespace berth::plan
