#pragma once

#include "host/model/cluster.h"

namespace berth::control {

/// Does what controllers do on first seeing their objects. They adopt the pods and ReplicaSets that match their
/// selectors. Each Deployment gets a ReplicaSet for its template, and those that its pods name and the input lacks.
void adopt(Cluster& cluster);

}  // namespace berth::control
