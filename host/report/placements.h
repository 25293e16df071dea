// The parts that answers about placements share.
#pragma once

#include "host/report/answer.h"

namespace berth {

std::string_view status_of(const Decision& decision);
/// The cause, or the victims.
std::string why(const Decision& decision);

/// A sentence for the evictions, for each kind of failure and for the rollouts, each after a space.
std::string describe_setbacks(const plan::PlayResult& played);

/// A line for each rollout, for each workload that failed, for each victim, and for their replacements.
void add_setbacks(const plan::PlayResult& played, Page& page);
/// Also the workloads that were placed. With `every_pod`, a line for each pod instead.
void add_placements(const plan::PlayResult& played, bool every_pod, Page& page);
Section list_pods(std::span<const Decision> decisions);
Section list_replacements(const plan::PlayResult& played);

}  // namespace berth
