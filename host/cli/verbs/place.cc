#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/verbs.h"
#include "host/plan/rollout_remedies.h"
#include "host/plan/verify.h"
#include "host/reference/evaluator.h"

namespace berth {
namespace {

/// Scores come from the plain evaluator, which makes one pass over the queue and must then agree with the solver. A
/// pod that a later pass has decided has none.
class ScoresFromEvaluator {
 public:
  ScoresFromEvaluator(const Cluster& cluster, const SchedulerConfig& config, bool is_one_pass)
      : evaluator_(cluster, config), is_one_pass_(is_one_pass) {
    for (const Pod* pod : cluster.queue()) unevaluated_.insert(pod);
  }

  std::optional<ScoreTable> operator()(const Decision& decision) {
    while (unevaluated_.contains(decision.pod)) {
      reference::Evaluation evaluation = evaluator_.next();
      unevaluated_.erase(evaluation.decision.pod);
      if (evaluation.decision.pod != decision.pod) continue;
      if (evaluation.decision.node == decision.node && evaluation.decision.victims == decision.victims)
        return std::move(evaluation.scores);
      if (is_one_pass_)
        throw std::logic_error(fmt::format("the solver and the plain evaluator disagree on pod {}; please report this",
                                           decision.pod->name));
    }
    return std::nullopt;
  }

 private:
  reference::Evaluator evaluator_;
  absl::flat_hash_set<const Pod*> unevaluated_;
  bool is_one_pass_;
};

ExitStatus run_place(const OfflineArguments& arguments, bool only_new, std::int64_t to_verify) {
  OfflineRun run("place", arguments);
  const Cluster& cluster = run.cluster();
  std::optional<ProgressBar> bar("Placing");
  StageSeconds seconds;
  plan::Engine engine = run.engine();
  engine.options.on_progress = bar->callback();
  engine.seconds = &seconds;

  plan::Play play(cluster, *keep_until_exit(std::make_unique<ClusterState>(cluster)), engine);
  play.start();
  plan::PlayResult& played = keep_until_exit(std::move(play).finish());
  plan::add_rollout_remedies(played.workloads, cluster, engine);
  bar.reset();

  if (to_verify > 0) {
    ClusterState state(cluster);
    plan::verify_sample(run.engine().place(cluster.queue(), state), to_verify, cluster, engine.config);
  }
  Answer answer = answer_placements(played, cluster.nodes.size(), only_new);
  std::optional<ScoresFromEvaluator> scores;
  if (arguments.runs_evaluator) {
    answer.scores_of = [&](const Decision& each) {
      if (!scores) scores.emplace(cluster, engine.config, played.is_one_pass);
      return (*scores)(each);
    };
  }
  return run.finish(answer, &seconds);
}

}  // namespace

void add_place(CommandLine& line) {
  auto& only_new = line.keep<bool>();
  auto& to_verify = line.keep<std::int64_t>();
  CLI::App& verb = line.add_offline_verb("place", "Say where each pending pod goes, or why it cannot", R"(
  # Will this application fit on my cluster?
  berth place --kubeconfig ~/.kube/config -f app.yaml

  # The same for a dump and a chart, as JSON
  helm template shop ./chart | berth place -f cluster.json -f - -n shop -o json

  # And with one zone down?
  berth place -f cluster.json -f app.yaml --remove-nodes topology.kubernetes.io/zone=zone-a)",
                                         [&] { return run_place(line.offline, only_new, to_verify); });
  verb.add_flag("--only-new", only_new, "Pods that were pending in the cluster already do not decide the exit status");
  verb.add_flag("--scores", line.offline.runs_evaluator, "Show each plugin's scores (slow on a large cluster)");
  verb.add_option("--verify", to_verify, "Have the slow, plain evaluator confirm a sample of so many decisions")
      ->type_name("N")
      ->check(at_least(1));
}

}  // namespace berth
