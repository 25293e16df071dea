#include "host/solver/preemption/node_eviction.h"

namespace berth {
namespace {

class TrialByPlace final : public VictimTrial {
 public:
  TrialByPlace(NodeTrial& trial, std::span<const PodInfo> pods) : trial_(trial), pods_(pods) {}

  void move(std::int32_t place, int pods) override { trial_.move(pods_[place], pods); }
  bool passes() override { return trial_.passes(); }

 private:
  NodeTrial& trial_;
  std::span<const PodInfo> pods_;
};

GangVictims::Surroundings surroundings_in(const ClusterState& state) {
  return {state.gangs(), [&state](const Gang& gang) { return state.members_of(gang); },
          [&state](const Pod& pod) {
            const auto budgets = state.budgets().covering(pod);
            return std::vector<std::int32_t>(budgets.begin(), budgets.end());
          },
          state.budgets().allowed()};
}

}  // namespace

NodeEviction::NodeEviction(const Attempt& attempt)
    : attempt_(attempt), gangs_(attempt.pod, attempt.profile(), surroundings_in(attempt.context.state)) {}

std::optional<Eviction> NodeEviction::choose(NodeId node, const PotentialVictims& victims, NodeTrial& trial) {
  const std::span<const PodInfo> infos = victims.below(attempt_.pod.pod_template->priority);
  std::vector<const Pod*> pods(infos.size());
  std::ranges::transform(infos, pods.begin(), &PodInfo::pod);
  trial.start(node);
  TrialByPlace by_place(trial, infos);
  return gangs_.choose(*attempt_.context.state.nodes().last_node(node), std::move(pods), by_place);
}

}  // namespace berth
