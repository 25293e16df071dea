#pragma once

#include <string>

#include "host/model/profile.h"

namespace berth {

/// Reads a KubeSchedulerConfiguration. Throws InputError for what kube-scheduler would refuse.
SchedulerConfig load_config(const std::string& path);

}  // namespace berth
