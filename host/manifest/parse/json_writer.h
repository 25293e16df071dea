#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// YAML becomes JSON, as it does in kubectl, so that one decoder serves both.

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

/// Writes a parser's events as JSON, with aliases and merge keys resolved. Throws YamlError.
class JsonWriter {
 public:
  /// What any node may have.
  struct Properties {
    int line = 0;
    std::string_view anchor;
  };

  /// Keeps the memory of the last document.
  void begin_document();

  void null(Properties node);
  void scalar(Properties node, std::string_view text, bool is_plain);
  void alias(int line, std::string_view anchor);
  void open(Properties node, char bracket);
  void close(char bracket);

  bool at_key() const { return !open_.empty() && open_.back().is_map && open_.back().children % 2 == 0; }
  ConvertedYaml& result() { return result_; }

 private:
  struct Collection {
    int line;
    bool is_map;
    std::size_t start;
    std::size_t number;  ///< Among the document's.
    std::string anchor;
    std::size_t children = 0;
    bool merges = false;  ///< The last key was <<.
    std::string merged;   ///< Members that come from merge keys, each followed by a comma.
  };

  std::string& json() { return result_.json; }
  void count_alias_bytes(int line, std::size_t bytes);
  std::size_t begin_node(int line);
  void end_node(Properties node, std::size_t start);
  void end_key(int line, std::string_view key);
  void merge(int line, std::string_view node);

  ConvertedYaml result_;
  std::vector<Collection> open_;
  std::size_t collections_ = 0;
  absl::flat_hash_set<std::size_t> keys_;  ///< Each hashed with its mapping's number.
  absl::flat_hash_map<std::string, std::string> anchored_;
  std::size_t alias_bytes_ = 0;
};

}  // namespace berth
