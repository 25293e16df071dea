#include "host/plan/moves/move_plan.h"

#include "host/plan/what_if.h"

namespace berth::plan {

std::vector<Symbol> MovePlan::nodes(Action::Kind kind) const {
  std::vector<Symbol> found;
  for (const Action& each : actions) {
    if (each.kind == kind) found.push_back(each.node);
  }
  return found;
}

std::vector<Decision> MovePlan::moves() const {
  std::vector<Decision> found;
  std::ranges::copy_if(drain.played.placements, std::back_inserter(found),
                       [](const Decision& each) { return !each.pod->displaced_from.empty(); });
  return found;
}

std::vector<NodeLoad> MovePlan::loads_after(const Cluster& cluster) const {
  const std::vector<Symbol> deleted = nodes(Action::Kind::kDelete);
  const NodeNames gone(deleted.begin(), deleted.end());
  std::vector<NodeLoad> loads = measure_loads(cluster, drain.played);
  std::erase_if(loads, [&](const NodeLoad& each) { return gone.contains(each.node->name); });
  return loads;
}

}  // namespace berth::plan
