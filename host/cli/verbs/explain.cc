#include <absl/strings/match.h>
#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"
#include "host/control/scale.h"

namespace berth {
namespace {

/// Takes NAME, NAMESPACE/NAME, KIND/NAME and NAMESPACE/KIND/NAME. A namespace that is called as a kind is, wins.
plan::Explanation explain_target(std::string_view target, OfflineRun& run) {
  Cluster& cluster = run.cluster();
  const auto take_word = [&] {
    const std::string_view word = target.substr(0, target.find('/'));
    target.remove_prefix(word.size() + 1);
    return word;
  };
  Symbol name_space(run.name_space());
  if (std::ranges::count(target, '/') > 1) name_space = Symbol(take_word());
  const std::string_view word = target.find('/') != std::string_view::npos ? take_word() : "pod";
  const auto is_there = [&](const Pod& each) {
    return each.name == target && each.pod_template->name_space.text() == word;
  };
  const auto has_kind = [&](const Workload& each) {
    return absl::EqualsIgnoreCase(std::string(each.kind.text()), std::string(word));
  };
  if (std::ranges::none_of(cluster.pods, is_there)) {
    if (word == "pod" || word == "pods" || word == "po")
      return plan::explain(name_space, target, cluster, run.engine());
    if (parse_kind(word) || std::ranges::any_of(cluster.workloads, has_kind))
      return plan::explain_workload(control::find_workload(word, Symbol(target), name_space, cluster.workloads),
                                    cluster, run.engine());
  }
  return plan::explain(Symbol(word), target, cluster, run.engine());
}

ExitStatus run_explain(const OfflineArguments& arguments, std::string_view target) {
  OfflineRun run("explain", arguments);
  return run.finish(answer_explanation(explain_target(target, run)));
}

}  // namespace

void add_explain(CommandLine& line) {
  auto& pod = line.keep<std::string>();
  const auto run = [&] {
    line.offline.runs_evaluator = true;
    return run_explain(line.offline, pod);
  };
  line.add_offline_verb("explain", "Say why a pod is pending, or why its node wins", R"(
  berth explain shop/web-0 -f cluster.json

  # For the first pod of a workload that gets no node
  berth explain deploy/web -n shop -f cluster.json -f app.yaml

  # With a line for every node
  berth explain web-0 -n shop --context production -o wide)",
                        run)
      .add_option("pod", pod, "NAMESPACE/NAME, a name in --namespace, or a workload as KIND/NAME")
      ->required();
}

}  // namespace berth
