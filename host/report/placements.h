// The parts that answers about placements share.
#pragma once

#include "host/report/answer.h"

namespace berth {

bool are_all_placed(std::span<const Decision> decisions);
std::string_view status_of(const Decision& decision);
/// The cause, or the victims.
std::string why(const Decision& decision);

/// A sentence for the evictions and for each kind of failure, each after a space.
std::string describe_setbacks(std::span<const Decision> decisions);

/// A line for each workload that failed, and for each victim.
void add_setbacks(std::span<const Decision> decisions, Page& page);
/// Also those that were placed. With `every_pod`, a line for each pod instead.
void add_placements(std::span<const Decision> decisions, bool every_pod, Page& page);

}  // namespace berth
