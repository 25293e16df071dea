#pragma once

#include "tests/support/random_cluster.h"

namespace berth::test {

/// Classes, slices on nodes and on the network, and claims for some running and pending pods.
void add_devices(RandomCluster& random, Cluster& cluster);

}  // namespace berth::test
