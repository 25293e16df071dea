#pragma once

#include "host/manifest/decode/objects.h"
#include "host/manifest/parse/field.h"

namespace berth {

/// The fields of a new object that look like scheduling fields, but are misspelt or in the wrong place. The API server
/// would drop or refuse them, and berth does not read them.
std::vector<FieldError> find_slips(const Object& object, const Field& root);

/// For a kind that berth does not read: skipping `kind: pod` would hide the pod. Throws FieldError.
void refuse_misspelt_kind(const Field& root, std::string_view group, std::string_view kind);

}  // namespace berth
