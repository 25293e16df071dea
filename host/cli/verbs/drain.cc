#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/moves.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_drain(const OfflineArguments& arguments, const plan::DrainOptions& options) {
  OfflineRun run("drain", arguments);
  run.warn_of_pending_pods();
  const plan::DrainPlan drain = plan::plan_drain(options, run.cluster(), run.engine());
  return run.finish(answer_drain(drain));
}

ExitStatus run_upgrade(const OfflineArguments& arguments, const plan::DrainOptions& options,
                       plan::UpgradeLimits limits) {
  OfflineRun run("drain", arguments);
  run.warn_of_pending_pods(true);
  const bool is_settled = settle_before_moves(run);
  const plan::Upgrade upgrade =
      plan::plan_upgrade(options, limits, run.cluster(), run.engine(), ProgressBar("Planning").callback());
  if (run.draws_nodes()) run.panels.loads[1] = upgrade.loads_after;
  Answer answer = answer_upgrade(upgrade, kubectl_for(arguments, options, run.cluster()));
  answer.is_good &= is_settled;
  return run.finish(answer);
}

}  // namespace

void add_drain(CommandLine& line) {
  auto& drain = line.keep<plan::DrainOptions>();
  auto& replaces = line.keep<bool>();
  auto& limits = line.keep<plan::UpgradeLimits>();
  CLI::App& verb = line.add_offline_verb(
      "drain", "Plan a kubectl drain: what moves where, and what blocks. It never acts", R"(
  berth drain worker-1 --ignore-daemonsets -f cluster.json

  # A whole pool
  berth drain -l pool=old --ignore-daemonsets --delete-emptydir-data --context production

  # A rolling upgrade of it, with two new nodes at a time
  berth drain -l pool=old --ignore-daemonsets --replace --max-surge 2 --context production)",
      [&] { return replaces ? run_upgrade(line.offline, drain, limits) : run_drain(line.offline, drain); });
  verb.add_option("nodes", drain.nodes, "The nodes to drain");
  verb.add_option("-l,--selector", drain.selector, "Drain the nodes with these labels")->type_name("SELECTOR");
  verb.add_option("--pod-selector", drain.pod_selector, "Evict only the pods with these labels")->type_name("SELECTOR");
  verb.add_flag("--force", drain.force, "Also delete pods that have no controller");
  verb.add_flag("--ignore-daemonsets", drain.ignore_daemon_sets, "Leave DaemonSets' pods where they are");
  verb.add_flag("--delete-emptydir-data", drain.delete_empty_dir_data, "Also evict pods that have an emptyDir");
  verb.add_flag("--disable-eviction", drain.disable_eviction, "Delete pods whatever their disruption budgets say");
  CLI::Option* replace = verb.add_flag("--replace", replaces, "Drain the nodes in turn, and have each come back new")
                             ->excludes("--pod-selector");
  verb.add_option("--max-surge", limits.surge, "With --replace, the new nodes that join before old ones go (default 1)")
      ->type_name("N")
      ->check(at_least(0))
      ->needs(replace);
  verb.add_option("--max-unavailable", limits.unavailable,
                  "With --replace, the old nodes that go before new ones join (default 0)")
      ->type_name("N")
      ->check(at_least(0))
      ->needs(replace);
}

}  // namespace berth
