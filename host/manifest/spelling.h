#pragma once

#include "host/manifest/field.h"

namespace berth {

/// The fields of a pod or a workload that look like scheduling fields, but are misspelt or in the wrong place.
/// The API server would drop or refuse them, and berth does not read them.
std::vector<FieldError> find_slips(const Field& object, bool is_workload);

}  // namespace berth
