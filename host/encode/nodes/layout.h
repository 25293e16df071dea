#pragma once

#include "host/model/cluster.h"

namespace berth {

/// The nodes in an order that puts together those which the pending pods treat alike, so that a
/// mask's bits come in runs and vectors are full. It changes speed only, never a result.
std::vector<const Node*> layout_order(const Cluster& cluster);

}  // namespace berth
