#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_sweep(const OfflineArguments& arguments, const std::string& by, const std::string& shard) {
  const plan::Shard part = plan::Shard::parse(shard);
  OfflineRun run("sweep", arguments);
  Cluster& cluster = run.cluster();
  run.warn_of_pending_pods();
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

  const auto worst = scenarios.empty() ? plan::PlayResult{} : plan::play_out(scenarios.front(), cluster, engine);
  Answer answer = answer_sweep(scenarios, by, worst);
  answer.is_good &= left_over == 0;
  return run.finish(answer);
}

}  // namespace

void add_sweep(CommandLine& line) {
  auto& label = line.keep<std::string>();
  auto& shard = line.keep<std::string>("0/1");
  CLI::App& verb =
      line.add_offline_verb("sweep", "Lose each node, rack or zone in turn, and say which losses strand pods", R"(
  berth sweep --by topology.kubernetes.io/zone -f cluster.json

  # The first quarter of the single-node losses
  berth sweep --by kubernetes.io/hostname --shard 0/4 -f cluster.json -o json)",
                            [&] { return run_sweep(line.offline, label, shard); });
  verb.add_option("--by", label, "Nodes with one value of this label are lost together")
      ->type_name("LABEL")
      ->required();
  verb.add_option("--shard", shard, "Only every Nth case, from case I, which counts from 0")->type_name("I/N");
}

}  // namespace berth
