#pragma once

#include "host/model/cluster.h"

namespace berth::control {

/// Takes `KIND/NAME=COUNT`, and does what `kubectl scale` would. Throws InputError.
void scale_workload(std::string_view request, Symbol usual_namespace, std::span<Workload> workloads);

/// Of several workloads with the kind and the name, that in `usual_namespace` is meant. Throws InputError.
std::size_t find_workload(std::string_view kind, Symbol name, Symbol usual_namespace,
                          std::span<const Workload> workloads);

}  // namespace berth::control
