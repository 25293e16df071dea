// Pods and nodes as an extender is sent them.
#pragma once

#include <nlohmann/json.hpp>

#include "host/model/pod.h"

namespace berth {

/// The pod as it was read, or its workload's template, with what controllers and admission add.
/// A pod with no uid gets NAMESPACE/NAME.
nlohmann::json pod_json(const Pod& pod);

nlohmann::json node_json(const Node& node);

}  // namespace berth
