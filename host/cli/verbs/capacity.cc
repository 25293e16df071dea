#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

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

}  // namespace

void add_capacity(CommandLine& line) {
  auto& sample_path = line.keep<std::string>();
  auto& like_node = line.keep<std::string>();
  CLI::App& verb = line.add_offline_verb("capacity", "Say how many more pods fit, or how many nodes to add", R"(
  # How many more of this pod, or of this mix of pods?
  berth capacity --pod worker.yaml -f cluster.json

  # How many more nodes like worker-1 does this application need?
  berth capacity --grow worker-1 -f cluster.json -f app.yaml)",
                                         [&] { return run_capacity(line.offline, sample_path, like_node); });
  verb.add_option("--pod", sample_path, "A pod, a workload, or several that count as one set")->type_name("FILE");
  verb.add_option("--grow", like_node, "Add nodes like this one until the pending pods fit")->type_name("LIKE_NODE");
}

}  // namespace berth
