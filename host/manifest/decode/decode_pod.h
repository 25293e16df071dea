#pragma once

#include "host/manifest/decode/object_fields.h"
#include "host/manifest/parse/field.h"
#include "host/model/pod.h"

namespace berth {

/// A pod's or a template's spec, with the API server's defaults. `status` may be absent.
PodSpec decode_pod_spec(const Field& spec, const Field& status);

PodObject decode_pod_object(const ObjectFields& object);

}  // namespace berth
