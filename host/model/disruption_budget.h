#pragma once

#include "host/model/int_or_percent.h"
#include "host/model/pod.h"

namespace berth {

struct DisruptionBudget {
  struct Status {
    std::int32_t healthy;
    std::int32_t desired;
    bool has_failed = false;  ///< The controller cannot tell how many pods to expect.
  };

  Symbol name_space;
  Symbol name;
  LabelSelector selector;
  std::int32_t disruptions_allowed = 0;
  std::vector<Symbol> disrupted_pods;

  // Read by evictions only.
  bool has_selector = true;
  std::optional<IntOrPercent> min_available;
  std::optional<IntOrPercent> max_unavailable;
  bool always_lets_unhealthy_go = false;
  std::optional<Status> status;  ///< Nothing if the disruption controller has not seen it.

  /// To preemption, an empty selector selects nothing.
  bool covers(const Pod& pod) const {
    return !pod.pod_template->labels.empty() && !selector.empty() && guards(pod) &&
           std::ranges::find(disrupted_pods, pod.name, &Symbol::text) == disrupted_pods.end();
  }
  /// To the Eviction API, it selects everything.
  bool guards(const Pod& pod) const {
    return has_selector && pod.pod_template->name_space == name_space && selector.matches(pod.pod_template->labels);
  }
};

}  // namespace berth
