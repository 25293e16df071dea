#include "host/queue/place_together.h"

namespace berth::queue {
namespace {

/// Copies of the pods that their flavors change. Pods that shared a template still do.
class FlavoredPods {
 public:
  explicit FlavoredPods(bool is_live) : is_live_(is_live) {}

  const Pod* of(const Pod& pod, const Flavors& flavors) {
    if (std::ranges::none_of(flavors, changes_pods)) return &pod;
    TemplatePtr& changed = templates_[{pod.pod_template.get(), flavors}];
    if (!changed) changed = with_flavors(pod, flavors, is_live_).pod_template;
    copies_.emplace_back(pod).pod_template = changed;
    return &copies_.back();
  }

 private:
  bool is_live_;
  std::deque<Pod> copies_;
  absl::flat_hash_map<std::pair<const PodTemplate*, Flavors>, TemplatePtr> templates_;
};

}  // namespace

bool place_together(std::span<QueuedWorkload* const> workloads, const Placer::Surroundings& around) {
  FlavoredPods flavored(around.is_live);
  std::vector<const Pod*> pods;
  for (const QueuedWorkload* each : workloads) {
    for (std::size_t index = 0; index < each->pods.size(); ++index)
      pods.push_back(flavored.of(*each->pods[index],
                                 flavors_of_set(each->demand->set_of(index), *each->demand, each->assignment)));
  }
  ClusterState& state = around.state;
  const Trial trial(state.undo_log());
  std::vector<Decision> decisions = Solver(around.solver).place(pods, state, around.bystanders);
  const auto is_placed = [](const Decision& each, const Pod* pod) {
    return each.pod == pod && !each.failure && each.victims.empty();
  };
  if (!std::ranges::equal(decisions, pods, is_placed)) return false;
  state.undo_log().keep();

  auto next = decisions.begin();
  for (QueuedWorkload* workload : workloads) {
    workload->decisions.reserve(workload->pods.size());
    workload->placements.reserve(workload->pods.size());
    for (const Pod* pod : workload->pods) {
      Decision& decision = workload->decisions.emplace_back(std::move(*next++));
      workload->placements.push_back({pod, state.pods().at(decision.id).slot});
      if (std::exchange(decision.pod, pod) == pod) continue;
      state.remove_pod(decision.id);
      decision.id = state.add_pod(*pod, decision.node);
    }
  }
  return true;
}

}  // namespace berth::queue
