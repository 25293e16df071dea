// The verbs that only hand a question to host/plan.
#include <fmt/format.h>

#include <filesystem>

#include "host/base/input_error.h"
#include "host/cli/offline.h"

namespace berth {
namespace {

/// For the verbs that move running pods, and place no others.
void warn_of_pending_pods(OfflineRun& run) {
  const auto pending =
      std::ranges::count_if(run.cluster().pods, [](const Pod& pod) { return pod.is_pending() && !pod.is_what_if; });
  if (pending > 0) run.warn(fmt::format("the answer leaves out the {} in the input", counted(pending, "pending pod")));
}

}  // namespace

ExitStatus run_explain(const OfflineArguments& arguments, std::string_view pod) {
  OfflineRun run("explain", arguments);
  // As kubectl names a pod, unless a namespace is called that.
  const auto is_in_namespace_pod = [](const Pod& each) { return each.pod_template->name_space.text() == "pod"; };
  if (pod.starts_with("pod/") && std::ranges::none_of(run.cluster().pods, is_in_namespace_pod)) pod.remove_prefix(4);
  const std::size_t slash = pod.find('/');
  const Symbol name_space(slash == std::string_view::npos ? arguments.name_space : pod.substr(0, slash));
  const plan::Explanation explanation = plan::explain(name_space, pod.substr(slash + 1), run.cluster(), run.engine());
  return run.finish(answer_explanation(explanation));
}

ExitStatus run_drain(const OfflineArguments& arguments, const plan::DrainOptions& options) {
  OfflineRun run("drain", arguments);
  warn_of_pending_pods(run);
  const plan::DrainPlan drain = plan::plan_drain(options, run.cluster(), run.engine());
  return run.finish(answer_drain(drain));
}

ExitStatus run_capacity(const OfflineArguments& arguments, const std::string& sample_path,
                        const std::string& like_node) {
  if (sample_path.empty() == like_node.empty())
    throw InputError("give either --pod or --grow; see berth capacity --help");
  OfflineRun run("capacity", arguments, sample_path);
  const plan::Engine engine = run.engine();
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
  warn_of_pending_pods(run);
  const plan::Engine engine = run.engine();
  const std::int64_t left_over = plan::settle_what_if(cluster, engine);
  if (left_over > 0)
    run.warn(
        fmt::format("what-if flags or rollouts leave {} without a node before any loss", counted(left_over, "pod")));

  const Symbol label(by);
  const std::vector<plan::Scenario> scenarios = plan::sweep(label, part, cluster, engine);
  const auto unlabelled =
      std::ranges::count_if(cluster.nodes, [&](const NodePtr& node) { return !node->labels.contains(label); });
  if (unlabelled > 0) run.warn(fmt::format("no case loses the {} without that label", counted(unlabelled, "node")));

  const auto worst = scenarios.empty() ? std::vector<Decision>{} : plan::play_out(scenarios.front(), cluster, engine);
  Answer answer = answer_sweep(scenarios, by, worst);
  answer.is_good &= left_over == 0;
  return run.finish(answer);
}

ExitStatus run_compare(const OfflineArguments& arguments) {
  if (arguments.configs.size() != 2) throw InputError("give --config twice; see berth compare --help");
  OfflineRun run("compare", arguments);
  std::array<plan::Packing, 2> packings;
  for (std::size_t side = 0; side < 2; ++side) {
    packings[side] = plan::assess_packing(run.cluster(), run.engine(side).place_pending(run.cluster()));
    run.panels.loads[side] = packings[side].loads;
    run.panels.titles[side] = std::filesystem::path(arguments.configs[side]).stem();
  }
  if (run.panels.titles[0] == run.panels.titles[1]) std::ranges::copy(arguments.configs, run.panels.titles.begin());
  return run.finish(answer_comparison(packings, run.panels.titles));
}

}  // namespace berth
