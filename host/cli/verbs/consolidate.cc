#include <cmath>

#include "host/base/input_error.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/moves.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus finish_moves(Answer answer, const plan::MovePlan& plan, bool is_settled, OfflineRun& run) {
  if (run.draws_nodes()) run.panels.loads[1] = plan.loads_after(run.cluster());
  answer.is_good &= is_settled;
  return run.finish(answer);
}

/// Takes NAME and NAMESPACE/NAME.
const Pod& pod_named(std::string_view target, OfflineRun& run) {
  const std::size_t slash = target.find('/');
  const Symbol name_space(slash != std::string_view::npos ? target.substr(0, slash) : run.name_space());
  return plan::find_pod(name_space, target.substr(slash + 1), run.cluster());
}

ExitStatus run_consolidate(const OfflineArguments& arguments, plan::MoveOptions options, const std::string& target) {
  if (std::isnan(options.effort)) throw InputError("--effort: is not a number");
  OfflineRun run("consolidate", arguments);
  const Kubectl kubectl = kubectl_for(arguments, plan::MoveOptions::drain_options(), run.cluster());
  std::optional<ProgressBar> bar(std::in_place, "Planning");
  options.on_progress = bar->callback();
  if (!target.empty()) {
    // Pods that a what-if leaves pending are what --for is asked about.
    plan::settle_what_if(run.cluster(), run.engine());
    const plan::Room room = plan::make_room(pod_named(target, run), options, run.cluster(), run.engine());
    bar.reset();
    return finish_moves(answer_room(room, kubectl), room.plan, true, run);
  }
  const bool is_settled = settle_before_moves(run);
  const plan::Consolidation consolidation = plan::consolidate(options, run.cluster(), run.engine());
  bar.reset();
  if (consolidation.pending_left_out > 0) {
    run.warn(fmt::format("the answer leaves out {} for which there is no free room even now",
                         counted(consolidation.pending_left_out, "pending pod")));
  }
  return finish_moves(answer_consolidation(consolidation, kubectl), consolidation.plan, is_settled, run);
}

}  // namespace

void add_consolidate(CommandLine& line) {
  constexpr double kMostEffort = 1e6;
  auto& options = line.keep<plan::MoveOptions>();
  auto& pod = line.keep<std::string>();
  CLI::App& verb = line.add_offline_verb(
      "consolidate", "Plan which nodes can go, or the moves that make room for a pod. It never acts", R"(
  berth consolidate -f cluster.json

  # Only nodes of one pool may go
  berth consolidate -l pool=batch --context production

  # The fewest moves after which a pending pod, or its gang, fits
  berth consolidate --for research/train-0 -f cluster.json)",
      [&] { return run_consolidate(line.offline, options, pod); });
  verb.add_option("-l,--selector", options.selector, "Take pods only from the nodes with these labels")
      ->type_name("SELECTOR")
      ->check(must_not_be_empty);
  verb.add_option("--for", pod, "Make room for this pending pod, and remove no node")
      ->type_name("NAMESPACE/POD")
      ->check(must_not_be_empty);
  verb.add_flag("--delete-emptydir-data", options.delete_empty_dir_data, "Also move pods that have an emptyDir");
  verb.add_option("--effort", options.effort, "Search so many times as long for a better plan (default 1)")
      ->type_name("FACTOR")
      ->check(CLI::Range(0.0, kMostEffort).description(""));
}

}  // namespace berth
