#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/model/decision.h"
#include "host/rules/gang.h"

namespace berth {

/// OrderedReady within one queue: a StatefulSet makes no pod after one that gets no node.
class OrdinalOrder {
 public:
  /// As target.attempt(), but a pod that must wait is never placed.
  Decision attempt(const Pod& pod, std::int32_t position, GangTarget& target) {
    if (pod.is_ordered) {
      const Pod* const* lower = find_in(first_failed_, {pod.pod_template->name_space, pod.pod_template->owner});
      if (lower != nullptr && (*lower)->ordinal() < pod.ordinal()) return wait_for(**lower, position, target);
    }
    Decision decision = target.attempt(position, {});
    if (decision.failure) note_failure(pod);
    return decision;
  }

  void note_failure(const Pod& pod);

  static FailurePtr waiting_for(const Pod& lower);

 private:
  static Decision wait_for(const Pod& lower, std::int32_t position, GangTarget& target);

  absl::flat_hash_map<std::pair<Symbol, Owner>, const Pod*> first_failed_;
};

}  // namespace berth
