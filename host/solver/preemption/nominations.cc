#include "host/solver/preemption/nominations.h"

namespace berth {

Nominations::Nominations(std::span<const Pod* const> pods, const EncodedQueue& queue, const ClusterState& state) {
  for (const std::int32_t position : queue.nominated()) {
    const NodeId node = state.nodes().find_slot(pods[position]->nominated);
    if (node == kNoNode || !state.nodes().is_present(node)) continue;
    nominees_.push_back({PodInfo(*pods[position], kNoPod, queue[position].footprint, state), node});
  }
  std::ranges::sort(nominees_, {}, &Nominee::node);
}

NodeId Nominations::node_of(const Pod& pod) const {
  if (pod.nominated.empty()) return kNoNode;
  const auto found = std::ranges::find(nominees_, &pod, [](const Nominee& each) { return each.info.pod; });
  return found != nominees_.end() && found->holds ? found->node : kNoNode;
}

void Nominations::inform(Attempt& attempt) const {
  for (const Nominee& each : nominees_) {
    const PodInfo& info = each.info;
    if (each.holds && info.pod != &attempt.pod && info.priority >= attempt.pod.pod_template->priority) {
      attempt.nominees.push_back(&each);
    }
  }
  if (attempt.nominees.empty() || attempt.counts == nullptr) return;
  // Upstream skips InterPodAffinity, before it looks at nominees, if nothing else calls for it.
  attempt.heeds_nominees_anti_affinity =
      std::ranges::any_of(attempt.pod.spec().pod_affinity, &AffinityTerm::required) ||
      attempt.counts->counts_any(TopologyTerm::Role::kExistingAntiAffinity);
}

template <class Matches>
void Nominations::release_if(const Matches& matches) {
  for (Nominee& each : nominees_) {
    if (matches(each) && std::exchange(each.holds, false)) released_.push_back(&each);
  }
}

void Nominations::release(const Pod& pod) {
  if (!pod.nominated.empty()) release_if([&](const Nominee& each) { return each.info.pod == &pod; });
}

void Nominations::release_below(NodeId node, std::int32_t priority) {
  release_if([&](const Nominee& each) { return each.node == node && each.info.priority < priority; });
}

void Nominations::restore(std::size_t mark) {
  for (; released_.size() > mark; released_.pop_back()) released_.back()->holds = true;
}

}  // namespace berth
