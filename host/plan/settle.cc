#include "host/plan/settle.h"

namespace berth::plan {
namespace {

void take_storage(const Decision& decision, Storage& storage) {
  for (const auto [name, volume] : decision.reserved->volumes) {
    VolumeClaim& claim = storage.claims.at({decision.pod->pod_template->name_space, name});
    if (volume.empty()) {
      claim.selected_node = decision.node;
      continue;
    }
    claim.volume = volume;
    claim.bind_completed = true;
    storage.volumes.at(volume).claim = {claim.name_space, claim.name, claim.uid};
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
    if (decision.reserved) take_storage(decision, *storage);
  }
  for (std::size_t index = 0; index < cluster.budgets.size(); ++index) {
    cluster.budgets[index].disruptions_allowed = state.budgets().allowed()[index];
  }
  cluster.storage = std::move(storage);
}

}  // namespace berth::plan
