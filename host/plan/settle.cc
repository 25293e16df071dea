#include "host/plan/settle.h"

#include "host/rules/pod_volumes.h"

namespace berth::plan {
namespace {

void take_claims(const Pod& pod, const VolumeUsage& usage, Storage& storage) {
  for (const VolumeClaim* wanted : PodVolumes(pod, usage.storage()).delayed) {
    const VolumeClaimBinding* binding = usage.bindings().of(*wanted);
    if (binding == nullptr) continue;
    VolumeClaim& claim = storage.claims.at({wanted->name_space, wanted->name});
    if (binding->volume == nullptr) {
      claim.selected_node = binding->node;
      continue;
    }
    claim.volume = binding->volume->name;
    claim.bind_completed = true;
    storage.volumes.at(claim.volume).claim = {claim.name_space, claim.name, claim.uid};
  }
}

}  // namespace

void settle(std::span<const Decision> decisions, const ClusterState& state, Cluster& cluster) {
  const auto own = [&](const Pod* pod) -> Pod& { return cluster.pods[pod - cluster.pods.data()]; };
  auto storage = std::make_shared<Storage>(*cluster.storage);
  for (const Decision& decision : decisions) {
    own(decision.pod).node = decision.node;
    if (!decision.failure || !decision.failure->keeps_nomination) own(decision.pod).nominated = {};
    for (const Pod* victim : decision.victims) own(victim).finished = true;
    if (!decision.failure) take_claims(*decision.pod, state.volumes(), *storage);
  }
  for (std::size_t index = 0; index < cluster.budgets.size(); ++index) {
    cluster.budgets[index].disruptions_allowed = state.budgets().allowed()[index];
  }
  cluster.storage = std::move(storage);
}

}  // namespace berth::plan
