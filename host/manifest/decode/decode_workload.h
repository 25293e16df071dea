#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// A Deployment, a Job, or any other kind that makes pods from a template. Throws FieldError.
std::unique_ptr<Workload> decode_workload(const ObjectFields& object, OwnerKind kind);

}  // namespace berth
