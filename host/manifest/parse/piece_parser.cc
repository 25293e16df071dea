#include "host/manifest/parse/piece_parser.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/manifest/parse/json_scan.h"
#include "host/manifest/parse/yaml_to_json.h"

namespace berth {

static_assert(kJsonPadding >= simdjson::SIMDJSON_PADDING);

Field PieceParser::parse(const Piece& piece) {
  piece_ = piece;
  origin_ = {file_};
  repeated_key_.clear();
  simdjson::dom::element root;
  if (piece.form == Piece::Form::kJson) {
    auto error = parser_.parse(piece.text.data(), piece.text.size(), /*realloc_if_needed=*/false).get(root);
    if (error == simdjson::NUMBER_ERROR) error = parser_.parse(with_long_integers_as_reals(piece.text)).get(root);
    if (error != simdjson::SUCCESS) {
      throw InputError(fmt::format("{}: the object at byte {} is not valid JSON: {}", file_.text(), piece.position,
                                   simdjson::error_message(error)));
    }
    return Field(root);
  }
  try {
    if (piece.text.size() > kMaxObjectBytes && piece.text.find("\nitems:") == std::string_view::npos)
      throw YamlError(0, std::string(kObjectIsTooLarge));
    ConvertedYaml own;
    const ConvertedYaml& converted = manifests_ ? manifests_->convert(piece.text) : own = yaml_to_json(piece.text);
    origin_.line = static_cast<std::int32_t>(piece.position + converted.first_line);
    if (const auto& repeated = converted.repeated_key) {
      repeated_key_ =
          fmt::format("{}:{}: {} is given twice", file_.text(), piece.position + repeated->line, repeated->json);
    }
    if (const auto error = parser_.parse(converted.json).get(root)) {
      throw YamlError(converted.first_line, simdjson::error_message(error));
    }
    if (piece.form == Piece::Form::kYamlItem && root.at(0).get(root) != simdjson::SUCCESS) {
      throw YamlError(converted.first_line, "expected an item of a list");
    }
    return Field(root);
  } catch (const YamlError& error) {
    throw InputError(fmt::format("{}:{}: not valid YAML: {}", file_.text(), piece.position + error.line, error.what()));
  }
}

Origin PieceParser::origin_of(const FieldError& error) const {
  if (piece_.form == Piece::Form::kJson) return origin_;
  FieldPath path = error.path();
  if (piece_.form == Piece::Form::kYamlItem) path.emplace(path.begin(), std::size_t{0});
  return {file_, static_cast<std::int32_t>(piece_.position + yaml_line_of(piece_.text, path))};
}

}  // namespace berth
