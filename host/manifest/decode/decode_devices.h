// The kinds of resource.k8s.io, in v1 and its betas, and what pods say of them.
#pragma once

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// Nothing for a kind that has no bearing on scheduling.
std::optional<Object> decode_device_object(const ObjectFields& object, std::string_view kind);

std::vector<PodClaim> decode_pod_claims(const Field& resource_claims);

/// Null if the status names none.
std::shared_ptr<const Labels> decode_claim_names(const Field& pod_status);

}  // namespace berth
