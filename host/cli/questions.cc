// The verbs that only hand a question to host/plan.
#include <fmt/format.h>

#include <filesystem>

#include "host/cli/offline.h"
#include "host/model/input_error.h"
#include "host/plan/settle.h"

namespace berth {

ExitStatus run_explain(const OfflineArguments& arguments, std::string_view pod) {
  OfflineRun run("explain", arguments);
  const std::size_t slash = pod.find('/');
  const Symbol name_space(slash == std::string_view::npos ? arguments.name_space : pod.substr(0, slash));
  const plan::Explanation explanation =
      plan::explain(name_space, pod.substr(slash + 1), run.cluster(), run.engine(run.cluster().queue().size()));
  return run.finish(answer_explanation(explanation));
}

ExitStatus run_drain(const OfflineArguments& arguments, const plan::DrainOptions& options) {
  OfflineRun run("drain", arguments);
  const plan::DrainPlan drain = plan::plan_drain(options, run.cluster(), run.engine(0));
  return run.finish(answer_drain(drain));
}

ExitStatus run_capacity(const OfflineArguments& arguments, const std::string& sample_path,
                        const std::string& like_node) {
  if (sample_path.empty() == like_node.empty())
    throw InputError("give either --pod or --grow; see berth capacity --help");
  OfflineRun run("capacity", arguments, sample_path);
  const plan::Engine engine = run.engine(run.cluster().queue().size());
  if (sample_path.empty())
    return run.finish(answer_growth(plan::plan_growth(like_node, run.cluster(), engine), like_node));

  const plan::Headroom headroom = plan::measure_headroom(run.sample(), run.cluster(), engine);
  if (run.draws_nodes()) {
    std::vector<Decision> all = headroom.pending;
    all.insert(all.end(), headroom.copies.begin(), headroom.copies.end());
    run.panels.loads[1] = plan::measure_loads(run.cluster(), all);
  }
  return run.finish(answer_headroom(headroom, run.sample(), run.cluster()));
}

ExitStatus run_sweep(const OfflineArguments& arguments, const std::string& by, const std::string& shard) {
  const plan::Shard part = plan::Shard::parse(shard);
  OfflineRun run("sweep", arguments);
  Cluster& cluster = run.cluster();
  const plan::Engine engine = run.engine(0);
  const auto place_what_if_pods = [&](ClusterState& state) {
    return engine.place(plan::what_if_queue(cluster), state);
  };

  std::ptrdiff_t left_over = 0;
  if (!plan::what_if_queue(cluster).empty()) {
    ClusterState state(cluster);
    plan::settle(place_what_if_pods(state), state, cluster);
    left_over = std::ssize(plan::what_if_queue(cluster));
    for (Pod& pod : cluster.pods) pod.is_what_if = false;
  }
  if (left_over > 0)
    run.warn(fmt::format("the what-if flags leave {} without a node before any loss", counted(left_over, "pod")));

  const Symbol label(by);
  const std::vector<plan::Scenario> scenarios = plan::sweep(label, part, cluster, engine);
  const auto unlabelled =
      std::ranges::count_if(cluster.nodes, [&](const NodePtr& node) { return !node->labels.contains(label); });
  if (unlabelled > 0) run.warn(fmt::format("no case loses the {} without that label", counted(unlabelled, "node")));

  if (!scenarios.empty()) plan::remove_nodes({scenarios.front().nodes.begin(), scenarios.front().nodes.end()}, cluster);
  ClusterState state(cluster);
  const std::vector<Decision> worst = place_what_if_pods(state);
  Answer answer = answer_sweep(scenarios, by, worst);
  answer.is_good &= left_over == 0;
  return run.finish(answer);
}

ExitStatus run_compare(const OfflineArguments& arguments) {
  if (arguments.configs.size() != 2) throw InputError("give --config twice; see berth compare --help");
  OfflineRun run("compare", arguments);
  std::array<plan::Packing, 2> packings;
  for (std::size_t side = 0; side < 2; ++side) {
    packings[side] = plan::assess_packing(run.cluster(),
                                          run.engine(run.cluster().queue().size(), side).place_pending(run.cluster()));
    run.panels.loads[side] = packings[side].loads;
    run.panels.titles[side] = std::filesystem::path(arguments.configs[side]).stem();
  }
  if (run.panels.titles[0] == run.panels.titles[1]) std::ranges::copy(arguments.configs, run.panels.titles.begin());
  return run.finish(answer_comparison(packings, run.panels.titles));
}

}  // namespace berth
