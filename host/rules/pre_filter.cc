#include "host/rules/pre_filter.h"

#include "host/rules/extensions.h"
#include "host/rules/messages.h"

namespace berth {
namespace {

FailurePtr pre_filter_failure(const Pod& pod, const Profile& profile, std::int32_t nodes,
                              std::optional<PreFilterProblem> host_problem) {
  const auto named = pod.spec().node_affinity.named_nodes();
  const bool terms_conflict = named && named->empty();
  if (!terms_conflict && !host_problem) return nullptr;

  for (const Plugin plugin : profile.at(Point::kPreFilter)) {
    const std::string problem = plugin == Plugin::kNodeAffinity && terms_conflict ? "pod affinity terms conflict"
                                : host_problem                                    ? (*host_problem)(plugin)
                                                                                  : "";
    if (!problem.empty()) return describe_pre_filter(plugin, problem, pod, profile, nodes);
  }
  return nullptr;
}

}  // namespace

FailurePtr gated_failure() {
  return std::make_shared<Failure>(Failure{Outcome::kGated, "Scheduling is blocked due to non-empty scheduling gates"});
}

FailurePtr reason_not_to_try(const Pod& pod, const SchedulerConfig& config, std::int32_t nodes,
                             std::optional<PreFilterProblem> host_problem) {
  const PodSpec& spec = pod.spec();
  const Profile& profile = config.profile_of(spec);
  if (pod.pod_template->refusal) return pod.pod_template->refusal;
  if (spec.gated) return gated_failure();
  if (!spec.claims.empty() && !config.rules().has(Since::kDeviceClaims))
    return not_modelled("the pod has resource claims, which the rules of " + config.rules().name() +
                        " lack; see --rules");
  if (!spec.claims.empty() && spec.skips_scheduler)
    return not_modelled("the pod names its node, so no scheduler would allocate its devices");
  const auto judges = [&](const Extender& each) { return each.judges_nodes() && each.manages(spec); };
  if (!config.extender_calls && std::ranges::any_of(config.extenders, judges)) return not_modelled(kExtenderNotCalled);
  if (std::ranges::any_of(spec.node_affinity.preferred, [](const auto& each) { return each.term.malformed; }) &&
      profile.runs(Plugin::kNodeAffinity, Point::kScore)) {
    return not_modelled("a preferred node affinity term has a value that makes kube-scheduler fail with an error");
  }
  if (nodes == 0)
    return std::make_shared<Failure>(Failure{Outcome::kUnschedulable, "no nodes available to schedule pods"});
  return pre_filter_failure(pod, profile, nodes, host_problem);
}

}  // namespace berth
