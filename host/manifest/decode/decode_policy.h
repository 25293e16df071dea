// The objects that govern the making and the evicting of pods.
#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

Namespace decode_namespace_object(const ObjectFields& object);
PriorityClass decode_priority_class(const ObjectFields& object);
RuntimeClass decode_runtime_class(const ObjectFields& object);
LimitRange decode_limit_range(const ObjectFields& object);
std::unique_ptr<ResourceQuota> decode_quota(const ObjectFields& object);
std::unique_ptr<DisruptionBudget> decode_budget(const ObjectFields& object);

}  // namespace berth
