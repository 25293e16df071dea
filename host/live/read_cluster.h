#pragma once

#include <vector>

#include "host/kube/credentials.h"
#include "host/manifest/decode/objects.h"

namespace berth::live {

/// Lists, once, all that a dump would hold. Throws InputError for an object that berth cannot read, and
/// std::runtime_error if the cluster fails.
std::vector<Object> read_cluster(const kube::Connection& connection, Keep keep);

}  // namespace berth::live
