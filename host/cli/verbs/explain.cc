#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_explain(const OfflineArguments& arguments, std::string_view pod) {
  OfflineRun run("explain", arguments);
  // As kubectl names a pod, unless a namespace is called that.
  const auto is_in_namespace_pod = [](const Pod& each) { return each.pod_template->name_space.text() == "pod"; };
  if (pod.starts_with("pod/") && std::ranges::none_of(run.cluster().pods, is_in_namespace_pod)) pod.remove_prefix(4);
  const std::size_t slash = pod.find('/');
  const Symbol name_space(slash == std::string_view::npos ? run.name_space() : pod.substr(0, slash));
  const plan::Explanation explanation = plan::explain(name_space, pod.substr(slash + 1), run.cluster(), run.engine());
  return run.finish(answer_explanation(explanation));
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

  # With a line for every node
  berth explain web-0 -n shop --context production -o wide)",
                        run)
      .add_option("pod", pod, "NAMESPACE/NAME, or a name in --namespace")
      ->required();
}

}  // namespace berth
