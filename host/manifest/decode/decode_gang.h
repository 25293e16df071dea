// PodGroups, in each of the three dialects.
#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

Gang decode_coscheduling_gang(const ObjectFields& object);
Gang decode_volcano_gang(const ObjectFields& object);
Gang decode_upstream_gang(const ObjectFields& object);
/// Of Kubernetes 1.35's Workload. Later ones hold only templates, from which controllers make PodGroups.
std::vector<Gang> decode_workload_gangs(const ObjectFields& object);

/// What a Volcano PodGroup and a Volcano Job say alike.
Gang volcano_gang(const ObjectFields& object, Symbol name, std::int32_t min_members,
                  SymbolMap<std::int32_t> min_by_role);

}  // namespace berth
