#pragma once

#include "host/kube/reflector.h"
#include "host/manifest/decode/object_fields.h"

namespace berth::live {

/// What stands in for an object that berth cannot read, so that it still holds and forbids what it might.
/// Nothing for a kind whose last readable version, or whose absence, does that as well.
std::optional<Object> outline_of(const ObjectFields& object, const kube::Resource& resource);

/// Without its requests, for a pod that cannot be counted. Its node must then be closed.
TemplatePtr without_requests(const PodTemplate& pod);

}  // namespace berth::live
