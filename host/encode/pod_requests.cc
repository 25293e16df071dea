#include "host/encode/pod_requests.h"

namespace berth {

PodRequests::PodRequests(const PodSpec& spec) {
  if (!has_plain_requests(spec)) {
    for (std::size_t use = 0; use < totals_.size(); ++use)
      totals_[use] = total_requests(spec, static_cast<RequestUse>(use));
  } else if (spec.container_count() == 1 && spec.overhead.empty()) {
    plain_ = &spec.containers.front().requests;
  } else {
    plain_ = &(totals_[0] = total_requests(spec, RequestUse::kFilter));
  }
}

Charge PodRequests::charge(NodeTable& nodes) const {
  Charge charge;
  for (const auto& [name, quantity] : total(RequestUse::kHeld)) {
    if (is_tracked(name)) charge.parts.push_back({free_column(nodes.resource(name)), quantity.amount(name)});
  }
  charge.parts.push_back({nonzero_free_column(kCpu), amount(RequestUse::kHeldNonZero, names::kCpu)});
  charge.parts.push_back({nonzero_free_column(kMemory), amount(RequestUse::kHeldNonZero, names::kMemory)});
  return charge;
}

}  // namespace berth
