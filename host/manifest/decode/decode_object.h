#pragma once

#include <optional>

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// Nothing, for a kind that has no bearing on placement. Throws FieldError.
std::optional<Object> decode_object(const Field& root, const DecodeContext& context);

/// "Pod shop/web", or as much of it as can be read.
std::string describe_object(const Field& root, const DecodeContext& context);

}  // namespace berth
