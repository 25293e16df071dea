#pragma once

#include <cstdint>
#include <span>

#include "host/manifest/parse/json_writer.h"

namespace berth {

/// Converts manifests through rapidyaml. Its events have no lines, so yaml_to_json() words whatever must be reported.
class ManifestYaml {
 public:
  /// As yaml_to_json(). The result lasts until the next call.
  const ConvertedYaml& convert(std::string_view document);

 private:
  void write(std::string_view document);
  std::span<const std::int32_t> parse(std::string_view document);

  std::string text_;   ///< rapidyaml unquotes scalars in place.
  std::string arena_;  ///< For those that grow.
  std::vector<std::int32_t> events_;
  JsonWriter writer_;
};

}  // namespace berth
