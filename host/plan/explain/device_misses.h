#pragma once

#include "host/plan/explain/misses.h"

namespace berth::plan {

/// Says which request lacks what, on a node that DynamicResources rejects.
void add_device_misses(const PodClaims& claims, const ClaimLedger& ledger, const Node& node, std::vector<Miss>& misses);

}  // namespace berth::plan
