#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "host/rules/victims.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// A node's resources alone, as choose_victims() needs them.
struct ResourceTrial {
  struct Need {
    Column column;
    std::int64_t lacking;
  };

  void move(const PotentialVictims::NonViolatingVictim& victim, int pods) {
    for (Need& need : needs) need.lacking += pods * victims->takes(victim, need.column);
  }
  bool passes() const {
    return std::ranges::all_of(needs, [](const Need& need) { return need.lacking <= 0; });
  }

  const PotentialVictims* victims;
  absl::InlinedVector<Need, 4> needs;
};

}  // namespace berth
