// Pods and nodes as an extender is sent them.
#pragma once

#include <nlohmann/json.hpp>

#include "host/model/pod.h"

namespace berth {

/// The pod as it was read, or its workload's template, with what controllers and admission add.
/// A pod with no uid gets NAMESPACE/NAME.
nlohmann::json pod_json(const Pod& pod);

/// The node as it was read, under its own name and labels: one that a what-if adds has the text of its model.
nlohmann::json node_json(const Node& node);

}  // namespace berth
