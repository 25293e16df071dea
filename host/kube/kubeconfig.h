#pragma once

#include <string>

#include "host/kube/credentials.h"

namespace berth::kube {

/// Finds the cluster as kubectl does: in `file`, or else $KUBECONFIG, or else ~/.kube/config, or else the
/// pod's own service account. An empty `context` means the current one. Throws InputError.
Connection find_cluster(const std::string& file, const std::string& context);

}  // namespace berth::kube
