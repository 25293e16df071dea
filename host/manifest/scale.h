#pragma once

#include "host/manifest/inventory.h"

namespace berth {

/// Takes `KIND/NAME=COUNT`, and does what `kubectl scale` and the controller would: surplus pods go. Of several
/// workloads with the name, that in `usual_namespace` is meant. Throws InputError.
void scale_workload(std::string_view request, Symbol usual_namespace, Inventory& inventory);

}  // namespace berth
