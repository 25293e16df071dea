#pragma once

#include "host/model/cluster.h"

namespace berth::plan {

/// The node that a pod runs on, or that a DaemonSet has made it for. Empty for any other.
Symbol home_of(const Pod& pod);

/// Adds nodes named LIKE-new-0, LIKE-new-1, ..., uncordoned and with no images. Each gets the model's attach limits,
/// its static pods, and its DaemonSets' pods, which are pending. Throws InputError past the limits on size.
void add_copies(NodePtr like, std::int64_t count, Cluster& cluster);

}  // namespace berth::plan
