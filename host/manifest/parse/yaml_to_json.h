#pragma once

#include "host/manifest/parse/field.h"
#include "host/manifest/parse/json_writer.h"

// YAML through yaml-cpp, which is slow, but knows the line of everything.

namespace berth {

/// One document. An empty one gives null. Throws YamlError.
ConvertedYaml yaml_to_json(std::string_view document);

/// The line, from 0, of the field or of the nearest one above it that exists.
int yaml_line_of(std::string_view document, const FieldPath& path);

}  // namespace berth
