#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// The workloads of an operator's resource. One that berth does not know, but that has a pod template inside, is a
/// workload that is not modelled. Nothing if it makes no pods. Throws FieldError.
std::optional<Object> decode_custom_resource(const ObjectFields& object, std::string_view group, std::string_view kind);

}  // namespace berth
