#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_drain(const OfflineArguments& arguments, const plan::DrainOptions& options) {
  OfflineRun run("drain", arguments);
  run.warn_of_pending_pods();
  const plan::DrainPlan drain = plan::plan_drain(options, run.cluster(), run.engine());
  return run.finish(answer_drain(drain));
}

}  // namespace

void add_drain(CommandLine& line) {
  auto& drain = line.keep<plan::DrainOptions>();
  CLI::App& verb =
      line.add_offline_verb("drain", "Plan a kubectl drain: what moves where, and what blocks. It never acts", R"(
  berth drain worker-1 --ignore-daemonsets -f cluster.json

  # A whole pool
  berth drain -l pool=old --ignore-daemonsets --delete-emptydir-data --context production)",
                            [&] { return run_drain(line.offline, drain); });
  verb.add_option("nodes", drain.nodes, "The nodes to drain");
  verb.add_option("-l,--selector", drain.selector, "Drain the nodes with these labels")->type_name("SELECTOR");
  verb.add_option("--pod-selector", drain.pod_selector, "Evict only the pods with these labels")->type_name("SELECTOR");
  verb.add_flag("--force", drain.force, "Also delete pods that have no controller");
  verb.add_flag("--ignore-daemonsets", drain.ignore_daemon_sets, "Leave DaemonSets' pods where they are");
  verb.add_flag("--delete-emptydir-data", drain.delete_empty_dir_data, "Also evict pods that have an emptyDir");
  verb.add_flag("--disable-eviction", drain.disable_eviction, "Delete pods whatever their disruption budgets say");
}

}  // namespace berth
