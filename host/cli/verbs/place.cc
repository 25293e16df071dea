#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/verbs.h"
#include "host/reference/evaluator.h"

namespace berth {
namespace {

/// Scores come from the plain evaluator, which must then agree with the solver.
auto scores_from_evaluator(const Cluster& cluster, const SchedulerConfig& config) {
  return [&cluster, &config, evaluator = std::shared_ptr<reference::Evaluator>()](const Decision& decision) mutable {
    if (!evaluator) evaluator = std::make_shared<reference::Evaluator>(cluster, config);
    reference::Evaluation evaluation = evaluator->next();
    if (evaluation.decision.node != decision.node || evaluation.decision.victims != decision.victims) {
      throw std::logic_error(
          fmt::format("the solver and the plain evaluator disagree on pod {}; please report this", decision.pod->name));
    }
    return std::move(evaluation.scores);
  };
}

ExitStatus run_place(const OfflineArguments& arguments) {
  OfflineRun run("place", arguments);
  const Cluster& cluster = run.cluster();
  const std::vector<const Pod*> queue = cluster.queue();
  const plan::Engine engine = run.engine();
  ClusterState& state = *keep_until_exit(std::make_unique<ClusterState>(cluster));
  std::optional<ProgressBar> bar("Placing");
  Solver solver(engine.config, engine.backend, engine.host, {.on_progress = bar->callback()});
  Answer answer = answer_placements(keep_until_exit(solver.place(queue, state)), cluster.nodes.size());
  bar.reset();
  if (arguments.runs_evaluator) answer.scores_of = scores_from_evaluator(cluster, engine.config);
  return run.finish(answer, &solver.seconds());
}

}  // namespace

void add_place(CommandLine& line) {
  line.add_offline_verb("place", "Say where each pending pod goes, or why it cannot", R"(
  # Will this application fit on my cluster?
  berth place --kubeconfig ~/.kube/config -f app.yaml

  # The same for a dump and a chart, as JSON
  helm template shop ./chart | berth place -f cluster.json -f - -n shop -o json

  # And with one zone down?
  berth place -f cluster.json -f app.yaml --remove-nodes topology.kubernetes.io/zone=zone-a)",
                        [&] { return run_place(line.offline); })
      .add_flag("--scores", line.offline.runs_evaluator, "Show each plugin's scores (slow on a large cluster)");
}

}  // namespace berth
