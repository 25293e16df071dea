#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_capacity(const OfflineArguments& arguments, const std::string& sample_path,
                        std::span<const std::string> like_nodes) {
  if (sample_path.empty() == like_nodes.empty())
    throw InputError("give either --pod or --grow; see berth capacity --help");
  OfflineRun run("capacity", arguments, sample_path);
  const plan::Engine engine = run.engine();
  if (sample_path.empty()) {
    const plan::WhatIf what_if = run.variant_flags(like_nodes).what_if;
    std::vector<NodePtr> models;
    for (const std::string& like : like_nodes) models.push_back(what_if.model_named(like, run.cluster()));
    return run.finish(answer_growth(plan::plan_growth(models, run.cluster(), engine)));
  }

  const plan::Headroom headroom = plan::measure_headroom(run.sample(), run.cluster(), engine);
  if (run.draws_nodes()) {
    plan::PlayResult all = headroom.pending;
    all.placements.insert(all.placements.end(), headroom.copies.begin(), headroom.copies.end());
    run.panels.loads[1] = plan::measure_loads(run.cluster(), all);
  }
  return run.finish(answer_headroom(headroom, run.sample(), run.cluster()));
}

}  // namespace

void add_capacity(CommandLine& line) {
  auto& sample_path = line.keep<std::string>();
  auto& like_nodes = line.keep<std::vector<std::string>>();
  CLI::App& verb = line.add_offline_verb("capacity", "Say how many more pods fit, or how many nodes to add", R"(
  # How many more of this pod, or of this mix of pods?
  berth capacity --pod worker.yaml -f cluster.json

  # How many more nodes like worker-1 does this application need?
  berth capacity --grow worker-1 -f cluster.json -f app.yaml)",
                                         [&] { return run_capacity(line.offline, sample_path, like_nodes); });
  verb.add_option("--pod", sample_path, "A pod, a workload, or several that count as one set")->type_name("FILE");
  add_list(verb, "--grow", like_nodes, "LIKE_NODE",
           "Add nodes like this one until the pending pods fit. Repeat it for several kinds");
}

}  // namespace berth
