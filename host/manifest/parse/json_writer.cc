#include "host/manifest/parse/json_writer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>

#include "host/base/find_in.h"
#include "host/base/text.h"

namespace berth {
namespace {

constexpr std::size_t kMaxAliasBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxDepth = 200;

/// kubectl reads YAML 1.1, in which these are all booleans.
std::optional<bool> as_boolean(std::string_view text) {
  static const absl::flat_hash_map<absl::string_view, bool> kBooleans{
      {"true", true},   {"True", true},   {"TRUE", true}, {"yes", true}, {"Yes", true}, {"YES", true},
      {"on", true},     {"On", true},     {"ON", true},   {"y", true},   {"Y", true},   {"false", false},
      {"False", false}, {"FALSE", false}, {"no", false},  {"No", false}, {"NO", false}, {"off", false},
      {"Off", false},   {"OFF", false},   {"n", false},   {"N", false}};
  const bool* value = text.size() < sizeof "false" ? find_in(kBooleans, {text.data(), text.size()}) : nullptr;
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

/// Its JSON, if YAML 1.1 reads the text as a number.
std::optional<std::string> as_number(std::string_view written) {
  if (written.empty() || (!absl::ascii_isdigit(written[0]) && !absl::StrContains("+-.", written[0])))
    return std::nullopt;
  // Most are quantities, such as 250m or 512Mi.
  if (!absl::ascii_isxdigit(written.back()) && written.back() != '.' && written.back() != '_') return std::nullopt;
  std::string text(written);
  std::erase(text, '_');
  char* stop = nullptr;
  errno = 0;
  const std::int64_t integer = std::strtoll(text.c_str(), &stop, 0);
  const char* end = text.data() + text.size();
  if (stop == end && errno == 0) return fmt::to_string(integer);
  double real = 0;
  const auto [real_stop, error] = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, real);
  if (real_stop == end && error == std::errc{} && std::isfinite(real)) return fmt::to_string(real);
  return std::nullopt;
}

}  // namespace

void JsonWriter::begin_document() {
  json().clear();
  result_.repeated_key.reset();
  open_.clear();
  keys_.clear();
  anchored_.clear();
  alias_bytes_ = 0;
}

void JsonWriter::null(Properties node) {
  const std::size_t start = begin_node(node.line);
  json() += at_key() ? "\"null\"" : "null";
  end_node(node, start);
}

void JsonWriter::scalar(Properties node, std::string_view text, bool is_plain) {
  const std::size_t start = begin_node(node.line);
  const bool may_be_typed = is_plain && !at_key();
  if (at_key()) open_.back().merges = is_plain && text == "<<";
  if (const auto boolean = may_be_typed ? as_boolean(text) : std::nullopt) {
    json() += *boolean ? "true" : "false";
  } else if (const auto number = may_be_typed ? as_number(text) : std::nullopt) {
    json() += *number;
  } else {
    append_json_string(json(), text);
  }
  end_node(node, start);
}

void JsonWriter::alias(int line, std::string_view anchor) {
  const std::string* node = find_in(anchored_, std::string(anchor));
  if (node == nullptr) throw YamlError(line, "an alias refers to a node that contains it");
  count_alias_bytes(line, node->size());
  const std::size_t start = begin_node(line);
  json() += *node;
  end_node({line}, start);
}

void JsonWriter::open(Properties node, char bracket) {
  if (open_.size() == kMaxDepth)
    throw YamlError(node.line, fmt::format("nested deeper than the limit of {}", kMaxDepth));
  if (!node.anchor.empty()) anchored_.erase(std::string(node.anchor));  // A name may be given again.
  const std::size_t start = begin_node(node.line);
  open_.push_back({node.line, bracket == '{', start, collections_++, std::string(node.anchor)});
  json() += bracket;
}

void JsonWriter::close(char bracket) {
  const Collection closed = std::move(open_.back());
  open_.pop_back();
  if (!closed.merged.empty()) json().insert(closed.start + 1, closed.merged);
  json() += bracket;
  end_node({closed.line, closed.anchor}, closed.start);
}

void JsonWriter::count_alias_bytes(int line, std::size_t bytes) {
  alias_bytes_ += bytes;
  if (alias_bytes_ > kMaxAliasBytes) throw YamlError(line, "aliases expand past the limit of 32 MiB");
}

std::size_t JsonWriter::begin_node(int line) {
  if (open_.empty()) {
    result_.first_line = line;
  } else if (open_.back().children > 0) {
    json() += open_.back().is_map && !at_key() ? ':' : ',';
  }
  return json().size();
}

void JsonWriter::end_node(Properties node, std::size_t start) {
  const std::string_view written = std::string_view(json()).substr(start);
  if (!node.anchor.empty()) {
    count_alias_bytes(node.line, written.size());
    anchored_[std::string(node.anchor)] = written;
  }
  if (open_.empty()) return;
  if (at_key()) {
    end_key(node.line, written);
  } else if (std::exchange(open_.back().merges, false)) {
    merge(node.line, written);
    json().replace(start, written.size(), "null");
  }
  ++open_.back().children;
}

void JsonWriter::end_key(int line, std::string_view key) {
  if (!key.starts_with('"')) throw YamlError(line, "a key must be a string; is this an unrendered template?");
  if (open_.back().merges ||
      keys_.insert(absl::HashOf(open_.back().number, absl::string_view(key.data(), key.size()))).second)
    return;
  // Charts repeat labels, harmlessly. Two objects that have run together would lose one of them.
  if (open_.size() == 1 && (key == R"("apiVersion")" || key == R"("kind")"))
    throw YamlError(line, fmt::format("{} is given twice; is a --- missing?", key));
  if (!result_.repeated_key) result_.repeated_key = {std::string(key), line};
}

/// The last of equal keys counts, so a map's own members go last, and earlier merges after later ones.
void JsonWriter::merge(int line, std::string_view node) {
  simdjson::dom::parser parser;
  const auto add = [&](simdjson::dom::element map) {
    if (!map.is_object()) throw YamlError(line, "<< needs a mapping or a list of mappings");
    const std::string text = simdjson::minify(map);
    if (text.size() > 2) open_.back().merged.insert(0, text.substr(1, text.size() - 2) + ",");
  };
  simdjson::dom::element value;
  if (const auto error = parser.parse(node.data(), node.size()).get(value))
    throw YamlError(line, simdjson::error_message(error));
  if (!value.is_array()) return add(value);
  for (const simdjson::dom::element map : simdjson::dom::array(value)) add(map);
}

}  // namespace berth
