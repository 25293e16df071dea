#pragma once

#include "host/model/pod.h"
#include "host/model/rules.h"

namespace berth::control {

/// The spec as an API server would store it: without the fields of features that its release has off.
std::shared_ptr<const PodSpec> without_later_features(const std::shared_ptr<const PodSpec>& spec, Rules rules);

}  // namespace berth::control
