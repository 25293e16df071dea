#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "host/model/preemption.h"
#include "host/solver/preemption/roster.h"

namespace berth {

/// A node's resources alone, as choose_victims() needs them.
struct SpareTrial {
  struct Need {
    Column column;
    std::int64_t lacking;
  };

  void move(const Roster::Spare& spare, int pods) {
    for (Need& need : needs) need.lacking += pods * roster->takes(spare, need.column);
  }
  bool passes() const {
    return std::ranges::all_of(needs, [](const Need& need) { return need.lacking <= 0; });
  }

  const Roster* roster;
  absl::InlinedVector<Need, 4> needs;
};

}  // namespace berth
