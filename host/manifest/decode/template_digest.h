#pragma once

#include "host/manifest/parse/field.h"

namespace berth {

inline constexpr std::string_view kRestartAnnotation = "kubectl.kubernetes.io/restartedAt";

/// A hash of a pod template's annotations and spec. It is the same before and after the API server has filled in its
/// defaults, so it tells whether a manifest would start a rollout.
std::size_t digest_template(const Field& pod_template);

}  // namespace berth
