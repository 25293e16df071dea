#pragma once

#include "host/model/cluster.h"

namespace berth::plan {

/// Signs that the input is only part of a cluster, each as a warning.
std::vector<std::string> find_gaps(const Cluster& cluster);

}  // namespace berth::plan
