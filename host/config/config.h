#pragma once

#include <string>

#include "host/model/scheduler_config.h"

namespace berth {

/// Reads a KubeSchedulerConfiguration. Throws InputError for what kube-scheduler would refuse.
/// `usual_name` is for a lone profile that has none.
SchedulerConfig load_config(const std::string& path, Symbol usual_name = names::kDefaultScheduler);

}  // namespace berth
