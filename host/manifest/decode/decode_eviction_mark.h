#pragma once

#include "host/manifest/parse/field.h"
#include "host/model/eviction_mark.h"

namespace berth {

/// Of a pod, or of a template.
EvictionMark decode_pod_mark(const Field& metadata, const Field& spec);
EvictionMark decode_node_mark(const Field& metadata);

}  // namespace berth
