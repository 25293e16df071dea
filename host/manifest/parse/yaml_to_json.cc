#include "host/manifest/parse/yaml_to_json.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <charconv>
#include <sstream>

#include "host/base/text.h"

namespace berth {
namespace {

constexpr std::size_t kMaxAliasBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxDepth = 200;

/// kubectl reads YAML 1.1, in which these are all booleans.
std::optional<bool> as_boolean(std::string_view text) {
  constexpr std::array<std::string_view, 11> kTrue{"true", "True", "TRUE", "yes", "Yes", "YES",
                                                   "on",   "On",   "ON",   "y",   "Y"};
  constexpr std::array<std::string_view, 11> kFalse{"false", "False", "FALSE", "no", "No", "NO",
                                                    "off",   "Off",   "OFF",   "n",  "N"};
  if (std::ranges::find(kTrue, text) != kTrue.end()) return true;
  if (std::ranges::find(kFalse, text) != kFalse.end()) return false;
  return std::nullopt;
}

/// Its JSON, if YAML 1.1 reads the text as a number.
std::optional<std::string> as_number(std::string text) {
  if (text.empty() || std::string_view("+-.0123456789").find(text[0]) == std::string_view::npos) return std::nullopt;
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

class JsonWriter final : public YAML::EventHandler {
 public:
  ConvertedYaml result;

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t start = begin_node(mark);
    json() += at_key() ? "\"null\"" : "null";
    end_node(mark, start, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const std::size_t start = begin_node(mark);
    const bool is_plain = tag != "!" && tag != "tag:yaml.org,2002:str";
    if (at_key()) open_.back().merges = is_plain && text == "<<";
    if (const auto boolean = is_plain && !at_key() ? as_boolean(text) : std::nullopt) {
      json() += *boolean ? "true" : "false";
    } else if (const auto number = is_plain && !at_key() ? as_number(text) : std::nullopt) {
      json() += *number;
    } else {
      append_json_string(json(), text);
    }
    end_node(mark, start, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw YamlError(mark.line, "an alias refers to a node that contains it");
    count_alias_bytes(mark, found->second.size());
    const std::size_t start = begin_node(mark);
    json() += found->second;
    end_node(mark, start, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, '[');
  }
  void OnSequenceEnd() override { close(']'); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, '{');
  }
  void OnMapEnd() override { close('}'); }

 private:
  struct Collection {
    YAML::Mark mark;
    std::size_t start;
    YAML::anchor_t anchor;
    bool is_map;
    std::size_t children = 0;
    bool merges = false;  ///< The last key was <<.
    std::string merged;   ///< Members that come from merge keys, each followed by a comma.
    absl::flat_hash_set<std::string> keys;
  };

  std::string& json() { return result.json; }
  bool at_key() const { return !open_.empty() && open_.back().is_map && open_.back().children % 2 == 0; }

  void count_alias_bytes(const YAML::Mark& mark, std::size_t bytes) {
    alias_bytes_ += bytes;
    if (alias_bytes_ > kMaxAliasBytes) throw YamlError(mark.line, "aliases expand past the limit of 32 MiB");
  }

  std::size_t begin_node(const YAML::Mark& mark) {
    if (open_.empty()) {
      result.first_line = mark.line;
    } else if (open_.back().children > 0) {
      json() += open_.back().is_map && !at_key() ? ':' : ',';
    }
    return json().size();
  }

  void end_node(const YAML::Mark& mark, std::size_t start, YAML::anchor_t anchor) {
    const std::string_view node = std::string_view(json()).substr(start);
    if (anchor != YAML::NullAnchor) {
      count_alias_bytes(mark, node.size());
      anchored_[anchor] = node;
    }
    if (open_.empty()) return;
    if (at_key() && !node.starts_with('"'))
      throw YamlError(mark.line, "a key must be a string; is this an unrendered template?");
    if (at_key() && !open_.back().merges && !open_.back().keys.emplace(node).second)
      note_repeated({std::string(node), mark.line});
    if (!at_key() && open_.back().merges) {
      merge(mark, node);
      json().replace(start, node.size(), "null");
      open_.back().merges = false;
    }
    ++open_.back().children;
  }

  /// Charts repeat labels, harmlessly. Two objects that have run together would lose one of them.
  void note_repeated(YamlKey key) {
    if (open_.size() == 1 && (key.json == R"("apiVersion")" || key.json == R"("kind")"))
      throw YamlError(key.line, key.json + " is given twice; is a --- missing?");
    if (!result.repeated_key) result.repeated_key = std::move(key);
  }

  /// The last of equal keys counts, so a map's own members go last, and earlier merges after later ones.
  void merge(const YAML::Mark& mark, std::string_view node) {
    simdjson::dom::parser parser;
    const auto add = [&](simdjson::dom::element map) {
      if (!map.is_object()) throw YamlError(mark.line, "<< needs a mapping or a list of mappings");
      const std::string text = simdjson::minify(map);
      if (text.size() > 2) open_.back().merged.insert(0, text.substr(1, text.size() - 2) + ",");
    };
    simdjson::dom::element value;
    if (const auto error = parser.parse(node.data(), node.size()).get(value)) {
      throw YamlError(mark.line, simdjson::error_message(error));
    }
    if (!value.is_array()) return add(value);
    for (const simdjson::dom::element map : simdjson::dom::array(value)) add(map);
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, char bracket) {
    if (open_.size() == kMaxDepth)
      throw YamlError(mark.line, fmt::format("nested deeper than the limit of {}", kMaxDepth));
    open_.push_back({mark, begin_node(mark), anchor, bracket == '{'});
    json() += bracket;
  }

  void close(char bracket) {
    const Collection closed = std::move(open_.back());
    open_.pop_back();
    json().insert(closed.start + 1, closed.merged);
    json() += bracket;
    end_node(closed.mark, closed.start, closed.anchor);
  }

  std::vector<Collection> open_;
  absl::flat_hash_map<YAML::anchor_t, std::string> anchored_;
  std::size_t alias_bytes_ = 0;
};

}  // namespace

ConvertedYaml yaml_to_json(std::string_view document) {
  // yaml-cpp lets the end of its input close a quote, but not the start of another document.
  constexpr std::string_view kSentinel = "end of the document";
  // Files that were joined each bring their byte-order mark.
  std::istringstream stream(
      absl::StrReplaceAll(fmt::format("{}\n--- {}\n", document, kSentinel), {{"\n\xEF\xBB\xBF", "\n"}}));
  const auto last_line = [&] { return static_cast<int>(std::count(document.begin(), document.end() - 1, '\n')); };
  if (document.empty()) return {"null"};
  try {
    YAML::Parser parser(stream);
    std::optional<ConvertedYaml> content;
    for (JsonWriter writer; parser.HandleNextDocument(writer); writer.result = {}) {
      if (writer.result.json == fmt::format("\"{}\"", kSentinel))
        return std::move(content).value_or(ConvertedYaml{"null"});
      if (writer.result.json == "null") continue;  // As a final --- leaves.
      if (content)
        throw YamlError(std::min(writer.result.first_line, last_line()), "unexpected text after the document");
      content = std::move(writer.result);
    }
    throw YamlError(last_line(), "the document does not end");
  } catch (const YAML::Exception& error) {
    const bool in_quotes = error.msg == YAML::ErrorMsg::DOC_IN_SCALAR;
    throw YamlError(std::min(error.mark.line, last_line()), in_quotes ? "a quote is never closed" : error.msg);
  }
}

int yaml_line_of(std::string_view document, const FieldPath& path) try {
  YAML::Node node = YAML::Load(std::string(document));
  int line = node.Mark().line;
  for (const auto& step : path) {
    const auto* key = std::get_if<std::string>(&step);
    if (key == nullptr ? !node.IsSequence() : !node.IsMap()) break;
    std::optional<YAML::Node> child;
    if (key == nullptr) {
      child.emplace(std::as_const(node)[std::get<std::size_t>(step)]);
      line = child->Mark().line;
    } else {
      for (const auto& member : node) {
        if (member.first.Scalar() != *key) continue;
        child.emplace(member.second);
        line = member.first.Mark().line;
      }
    }
    if (!child) break;
    node.reset(*child);
  }
  return std::max(line, 0);
} catch (const YAML::Exception&) {
  // Without the sentinel after it, a document may fail to parse.
  return 0;
}

}  // namespace berth
