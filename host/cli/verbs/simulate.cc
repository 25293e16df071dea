#include "host/base/input_error.h"
#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/verbs.h"
#include "host/report/simulation.h"

namespace berth {
namespace {

struct SimulateArguments {
  std::string trace;
  std::vector<std::string> columns;
  std::string queueing = "best-effort";
};

ExitStatus run_simulate(const OfflineArguments& arguments, const SimulateArguments& own) {
  if (own.trace == "-" && std::ranges::count(arguments.paths, "-") > 0)
    throw InputError("--trace and --filename cannot both be standard input");
  simulate::Trace trace = own.trace.empty() ? simulate::Trace{} : simulate::read_trace(own.trace, own.columns);
  OfflineRun run("simulate", arguments);
  for (const std::string& each : trace.warnings) run.warn(each);
  const Cluster& cluster = run.cluster();
  const plan::Engine engine = run.engine();

  std::vector<const Pod*> others = cluster.queue();
  std::erase_if(others, [&](const Pod* each) { return simulate::is_simulated(*each, cluster); });
  const plan::PlayResult played = plan::play_queue(others, cluster, engine);
  std::optional<Cluster> settled;
  if (!others.empty() || plan::has_rollouts(cluster)) {
    settled = cluster;
    for (const Pod*& each : others) each = &settled->pods[each - cluster.pods.data()];
    plan::settle_queue(others, *settled, engine);
  }

  std::optional<ProgressBar> bar("Simulating");
  const simulate::Simulation simulation =
      simulate::simulate(std::move(trace.jobs), settled ? *settled : cluster, engine.solver(),
                         {own.queueing == "strict", Symbol(run.name_space()), bar->callback()});
  bar.reset();
  return run.finish(answer_simulation(simulation, played));
}

}  // namespace

void add_simulate(CommandLine& line) {
  auto& own = line.keep<SimulateArguments>();
  CLI::App& verb =
      line.add_offline_verb("simulate", "Run jobs through the queues with a clock, and say when each starts", R"(
  # A trace with the columns name, submit, duration and gpu
  berth simulate -f cluster.json -f queues.yaml --trace jobs.csv

  # One with columns of its own, under backfill, as a page
  berth simulate -f cluster.json --trace jobs.csv --column name=job_id --column gpu=num_gpu --backfill -o html)",
                            [&] { return run_simulate(line.offline, own); });
  CLI::Option* trace =
      verb.add_option("--trace", own.trace, "Jobs that arrive over time. Without it, those that wait in the cluster")
          ->type_name("CSV")
          ->check(must_not_be_empty);
  add_list(verb, "--column", own.columns, "OURS=THEIRS",
           "The trace's title for name, submit, duration, cpu, memory, gpu, pods, queue, priority or limit")
      ->needs(trace);
  verb.add_option("--queueing", own.queueing, "Whether a job in no ClusterQueue may pass a blocked one")
      ->check(CLI::IsMember({"strict", "best-effort"}))
      ->capture_default_str();
}

}  // namespace berth
