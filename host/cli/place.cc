
#include <spdlog/spdlog.h>

#include <set>

#include "host/cli/backends.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs.h"
#include "host/extender/http_extenders.h"
#include "host/kube/kubeconfig.h"
#include "host/live/read_cluster.h"
#include "host/manifest/config.h"
#include "host/manifest/load.h"
#include "host/model/input_error.h"
#include "host/model/stopwatch.h"
#include "host/model/text.h"
#include "host/reference/evaluator.h"
#include "host/report/report.h"
#include "host/solver/solver.h"

namespace berth {
namespace {

/// The process is about to end, and freeing a million small objects would only delay that.
template <class T>
T& keep_until_exit(T&& value) {
  static std::vector<T*>& kept = *new std::vector<T*>;
  return *kept.emplace_back(new T(std::forward<T>(value)));
}

SchedulerConfig configure(const PlaceArguments& arguments) {
  SchedulerConfig config = arguments.config.empty() ? SchedulerConfig{} : load_config(arguments.config);
  if (arguments.call_extenders && !config.extenders.empty()) {
    // The plain evaluator, which --scores runs, asks every question again.
    config.extender_calls = make_http_extenders(config.extenders, arguments.scores,
                                                [](const std::string& text) { spdlog::warn("{}", printable(text)); });
  }
  return config;
}

const Cluster& load(const PlaceArguments& arguments, const SchedulerConfig& config) {
  ProgressBar bar("Reading");
  LoadOptions options{arguments.paths, arguments.recursive, arguments.name_space, what_to_keep(config), bar.callback()};
  if (!arguments.kubeconfig.empty() || !arguments.context.empty()) {
    options.read_first = [&] {
      return live::read_cluster(kube::find_cluster(arguments.kubeconfig, arguments.context), options.keep);
    };
  } else if (arguments.paths.empty()) {
    throw InputError("--filename or --kubeconfig is required; see berth place --help");
  }
  const Loaded& loaded = keep_until_exit(load_cluster(options));
  for (const std::string& warning : loaded.warnings) spdlog::warn("{}", printable(warning));
  if (loaded.cluster.nodes.empty())
    spdlog::warn("the input has no nodes; `kubectl get nodes -o json` gives a cluster's");
  return loaded.cluster;
}

void warn_of_unknown_schedulers(std::span<const Decision> decisions, const SchedulerConfig& config) {
  std::set<std::string> unknown;
  for (const Decision& decision : decisions) {
    const Symbol name = decision.pod->spec().scheduler_name;
    if (!config.find_profile(name)) unknown.insert(printable(name.text()));
  }
  if (unknown.empty()) return;
  spdlog::warn("no profile is named {}, so its pods use the first one, {}", fmt::join(unknown, " or "),
               printable(config.profiles.front().scheduler_name.text()));
}

/// Scores come from the plain evaluator, which must then agree with the solver.
auto scores_from_evaluator(const Cluster& cluster, const SchedulerConfig& config) {
  return [evaluator = std::make_shared<reference::Evaluator>(cluster, config)](const Decision& decision) {
    reference::Evaluation evaluation = evaluator->next();
    if (evaluation.decision.node != decision.node || evaluation.decision.victims != decision.victims) {
      throw std::logic_error(
          fmt::format("the solver and the plain evaluator disagree on pod {}; please report this", decision.pod->name));
    }
    return std::move(evaluation.scores);
  };
}

}  // namespace

ExitStatus run_place(const PlaceArguments& arguments) {
  Stopwatch stopwatch;
  const SchedulerConfig config = configure(arguments);
  const Cluster& cluster = load(arguments, config);
  const double load_seconds = stopwatch.lap();

  const std::vector<const Pod*> queue = cluster.queue();
  const std::unique_ptr<Backend> backend = choose_backend(arguments.backend, cluster.nodes.size(), queue.size());
  ClusterState& state = *keep_until_exit(std::make_unique<ClusterState>(cluster));
  std::optional<ProgressBar> bar("Placing");
  Solver solver(config, *backend, host_kernels(choose_instruction_set()), {.on_progress = bar->callback()});
  const std::vector<Decision>& decisions = keep_until_exit(solver.place(queue, state));
  const double solve_seconds = stopwatch.lap();
  bar.reset();

  const StageSeconds& stages = solver.seconds();
  const PlaceReport report{
      .backend = backend->name(),
      .seconds = {{"load", load_seconds},
                  {"solve", solve_seconds},
                  {"encode", solve_seconds - stages.match - stages.reserve},
                  {"match", stages.match},
                  {"reserve", stages.reserve}},
      .nodes = state.nodes().node_count(),
      .decisions = decisions,
      .scores_of = arguments.scores ? scores_from_evaluator(cluster, config) : decltype(PlaceReport::scores_of){}};
  warn_of_unknown_schedulers(decisions, config);
  spdlog::info("read {} nodes and {} pods in {:.3f} s", cluster.nodes.size(), cluster.pods.size(), load_seconds);
  spdlog::info("decided for {} pods in {:.3f} s on the {} backend", decisions.size(), solve_seconds, backend->name());
  spdlog::debug("matching took {:.3f} s and reserving {:.3f} s", stages.match, stages.reserve);

  if (arguments.output == "json") {
    write_json(report, stdout);
  } else {
    write_table(report, arguments.output == "wide", stdout);
  }
  return std::ranges::any_of(decisions, [](const Decision& each) { return each.failure != nullptr; }) ? kSomeDoNotFit
                                                                                                      : kAllFit;
}

}  // namespace berth
