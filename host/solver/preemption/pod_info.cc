#include "host/solver/preemption/pod_info.h"

namespace berth {

PodInfo::PodInfo(const Pod& of, PodId pod_id, const Footprint& footprint, const ClusterState& state)
    : pod(&of),
      id(pod_id),
      pod_class(footprint.pod_class),
      priority(of.pod_template->priority),
      is_in_gang(!of.pod_template->gang.empty()),
      started(of.started),
      cpu_(footprint.charge.amount(free_column(kCpu))),
      memory_(footprint.charge.amount(free_column(kMemory))) {
  Rare rare{.budgets = state.budgets().covering(of)};
  for (const Charge::Part& part : footprint.charge.parts) {
    if (part.column > free_column(kPods)) rare.charge.parts.push_back(part);
  }

  if (!rare.charge.parts.empty() || !rare.budgets.empty()) rare_ = std::make_unique<Rare>(std::move(rare));
}

}  // namespace berth
