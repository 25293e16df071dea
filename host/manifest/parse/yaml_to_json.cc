#include "host/manifest/parse/yaml_to_json.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>
#include <utility>

namespace berth {
namespace {

class EventWriter final : public YAML::EventHandler {
 public:
  JsonWriter writer;

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { writer.begin_document(); }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { writer.null({mark.line, name_of(anchor)}); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override { writer.alias(mark.line, name_of(anchor)); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    writer.scalar({mark.line, name_of(anchor)}, text, tag != "!" && tag != "tag:yaml.org,2002:str");
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    writer.open({mark.line, name_of(anchor)}, '[');
  }
  void OnSequenceEnd() override { writer.close(']'); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    writer.open({mark.line, name_of(anchor)}, '{');
  }
  void OnMapEnd() override { writer.close('}'); }

 private:
  static std::string name_of(YAML::anchor_t anchor) { return anchor == YAML::NullAnchor ? "" : std::to_string(anchor); }
};

}  // namespace

ConvertedYaml yaml_to_json(std::string_view document) {
  // yaml-cpp lets the end of its input close a quote, but not the start of another document.
  constexpr std::string_view kSentinel = "end of the document";
  std::istringstream stream(fmt::format("{}\n--- {}\n", document, kSentinel));
  const auto last_line = [&] { return static_cast<int>(std::count(document.begin(), document.end() - 1, '\n')); };
  if (document.empty()) return {"null"};
  try {
    YAML::Parser parser(stream);
    std::optional<ConvertedYaml> content;
    int last_empty_line = -1;
    for (EventWriter events; parser.HandleNextDocument(events);) {
      ConvertedYaml& result = events.writer.result();
      if (result.json == fmt::format("\"{}\"", kSentinel)) return std::move(content).value_or(ConvertedYaml{"null"});
      // A final --- leaves an empty document. At a stray comma, yaml-cpp gives them without end.
      const bool is_empty = result.json == "null";
      if (is_empty && std::exchange(last_empty_line, result.first_line) != result.first_line) continue;
      if (is_empty || content)
        throw YamlError(std::min(result.first_line, last_line()), "unexpected text after the document");
      content = std::move(result);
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
