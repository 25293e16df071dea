#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

/// Ten times what etcd stores.
inline constexpr std::size_t kMaxObjectBytes = std::size_t{16} << 20;
inline constexpr std::string_view kObjectIsTooLarge = "an object is larger than the limit of 16 MiB";

/// The parser reads this far past the end of a piece of JSON.
inline constexpr std::size_t kJsonPadding = 64;

/// A document, or an item of a List.
struct Piece {
  enum class Form : std::uint8_t {
    kJson,
    kYaml,
    kYamlItem,  ///< With its leading "- ".
  };

  std::string_view text;
  Form form;
  std::int64_t position;  ///< A byte offset in JSON, a line number in YAML.
};

/// Pieces of one file, which one thread can decode without the rest.
struct Chunk {
  std::shared_ptr<const std::string> text;
  std::vector<Piece> pieces;
  /// The List whose items these are, as a document with no items. Null for whole documents.
  std::shared_ptr<const std::string> list;
};

}  // namespace berth
