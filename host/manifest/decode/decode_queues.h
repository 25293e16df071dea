#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// Nothing for a kind of Kueue's that has no bearing on admission, and for a Workload that has finished.
std::optional<Object> decode_queue_object(const ObjectFields& object, std::string_view kind);
Object decode_queue_settings(const Field& configuration);
/// Nothing unless it is the ConfigMap in which Kueue keeps its Configuration.
std::optional<Object> decode_queue_config_map(const ObjectFields& object);

Submission decode_submission(const Field& metadata);
/// Whether a pod, or a template, has one of the annotations of Kueue's topology-aware scheduling.
bool asks_for_topology(const Field& annotations);

}  // namespace berth
