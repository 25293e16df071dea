#pragma once

#include "host/manifest/decode/objects.h"
#include "host/manifest/parse/chunk.h"
#include "host/manifest/parse/field.h"
#include "host/manifest/parse/manifest_yaml.h"

namespace berth {

/// Parses pieces one after another, and knows where in its file each field is.
class PieceParser {
 public:
  /// Manifests are given a quicker way to JSON than configuration files need.
  explicit PieceParser(Symbol file, std::optional<ManifestYaml> manifests = std::nullopt)
      : file_(file), manifests_(std::move(manifests)) {}

  /// The result, which is absent for an empty document, lasts until the next call. Throws InputError.
  Field parse(const Piece& piece);

  /// Of the piece that was parsed last.
  Origin origin() const { return origin_; }
  /// Names a key that the piece has twice, and its line. Usually empty.
  const std::string& repeated_key() const { return repeated_key_; }
  Origin origin_of(const FieldError& error) const;

 private:
  Symbol file_;
  std::optional<ManifestYaml> manifests_;
  simdjson::dom::parser parser_;
  Piece piece_{};
  Origin origin_;
  std::string repeated_key_;
};

}  // namespace berth
