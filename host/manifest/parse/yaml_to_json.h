// YAML becomes JSON, as it does in kubectl, so that one decoder serves both.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "host/manifest/parse/field.h"

namespace berth {

struct YamlError : std::runtime_error {
  YamlError(int at_line, const std::string& problem) : std::runtime_error(problem), line(at_line) {}
  int line;  ///< From 0.
};

struct YamlKey {
  std::string json;
  int line;  ///< From 0.
};

struct ConvertedYaml {
  std::string json;
  int first_line = 0;                   ///< Of the content, from 0.
  std::optional<YamlKey> repeated_key;  ///< One that a mapping has twice.
};

/// One document, with aliases and merge keys resolved. An empty one gives null. Throws YamlError.
ConvertedYaml yaml_to_json(std::string_view document);

/// The line, from 0, of the field or of the nearest one above it that exists.
int yaml_line_of(std::string_view document, const FieldPath& path);

}  // namespace berth
