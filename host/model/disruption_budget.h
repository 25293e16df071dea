#pragma once

#include "host/model/pod.h"

namespace berth {

struct DisruptionBudget {
  struct Threshold {
    std::int32_t value;
    bool is_percent;

    std::int64_t of(std::int64_t pods) const { return is_percent ? (value * pods + 99) / 100 : value; }
  };
  struct Census {
    std::int32_t healthy;
    std::int32_t desired;
  };

  Symbol name_space;
  Symbol name;
  LabelSelector selector;
  std::int32_t disruptions_allowed = 0;
  std::vector<Symbol> disrupted_pods;

  // Read by evictions only.
  bool has_selector = true;
  std::optional<Threshold> min_available;
  std::optional<Threshold> max_unavailable;
  bool always_lets_unhealthy_go = false;
  std::optional<Census> status;  ///< Nothing if the disruption controller has not seen it.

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
