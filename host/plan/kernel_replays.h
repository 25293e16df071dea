#pragma once

#include "host/plan/replays.h"

namespace berth::plan {

/// Gives the kernel every variant that it covers, a batch at a time, and marks the others as handed back. After each
/// batch, `go_on` is told how many more are finished, and says whether to start another. Throws InputError.
void replay_on_kernel(const VariantSpace& space, const ReplayInput& input, Replays& replays,
                      const std::function<bool(std::size_t)>& go_on);

}  // namespace berth::plan
