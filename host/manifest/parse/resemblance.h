// Tells a manifest, even a broken one, from the other JSON and YAML that support bundles and repositories hold.
#pragma once

#include <string>

#include "host/manifest/parse/field.h"

namespace berth {

/// By its top-level keys, any of which may be missing or misspelt.
bool resembles_object(const Field& document);

/// As `jq .items` prints, and as support bundles keep custom resources.
bool is_array_of_objects(const Field& document);

/// For a file that cannot be parsed: whether its start has an object's first keys. Throws InputError.
bool text_resembles_object(const std::string& path);

}  // namespace berth
