#include "host/encode/pods/pod_requests.h"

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

}  // namespace berth
