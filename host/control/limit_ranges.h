#pragma once

#include <span>

#include "host/model/admission_policy.h"

namespace berth {

/// Fills in a namespace's default requests and limits. Throws InputError if the pod is out of range.
void apply_limit_ranges(std::span<const LimitRange* const> ranges, PodSpec& spec);

}  // namespace berth
