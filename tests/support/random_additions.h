// The rest of the scheduling cycle, added to a RandomCluster's cluster.
#pragma once

#include "tests/support/random_cluster.h"

namespace berth::test {

/// Disruption budgets and nominated pods.
void add_preemption(RandomCluster& random, Cluster& cluster);
void add_volumes(RandomCluster& random, Cluster& cluster);
void add_gangs(RandomCluster& random, Cluster& cluster);
/// A custom plugin, and an extender that needs no server.
void add_extensions(RandomCluster& random, SchedulerConfig& config);

/// Each of the above, or not, by chance.
void add_some(RandomCluster& random, Cluster& cluster, SchedulerConfig& config);

}  // namespace berth::test
