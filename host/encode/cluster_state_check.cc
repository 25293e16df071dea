// ClusterState::verify(), which tests call.
#include "host/encode/cluster_state.h"

namespace berth {

void ClusterState::verify() {
  ClusterState recounted;
  for (NodeId slot = 0; slot < nodes_.slot_count(); ++slot) {
    recounted.slot_for(nodes_.name(slot));
    if (const NodePtr& node = nodes_.last_node(slot)) recounted.set_node(node);
    if (!nodes_.is_present(slot)) recounted.remove_node(nodes_.name(slot));
  }
  absl::flat_hash_map<std::pair<PodClassId, NodeId>, std::int32_t> uncounted;
  for (NodeId slot = 0; slot < nodes_.slot_count(); ++slot) {
    pods_.for_each_on(slot, [&](PodId /*id*/, const BoundPod& each) {
      BERTH_CHECK(each.slot == slot);
      recounted.add_pod(*each.pod, nodes_.name(slot));
      ++uncounted[{footprint(*each.pod).pod_class, slot}];
    });
  }
  for (PodClassId id = 0; id < counters_.class_count(); ++id) {
    for (const Arrival arrival : counters_.class_log(id)) uncounted[{id, arrival.node}] -= arrival.pods;
  }
  for (const auto& [place, pods] : uncounted) BERTH_CHECK(pods == 0);
  for (const auto& [key, members] : gang_members_) BERTH_CHECK(members.size() == recounted.gang_members_[key].size());
  BERTH_CHECK(nodes_.node_count() == recounted.nodes_.node_count());
  BERTH_CHECK(nodes_.node_count() == std::ssize(index_.sets().members(index_.present())));
  BERTH_CHECK(nodes_.has_amounts_of(recounted.nodes_));
}

}  // namespace berth
