#include "host/manifest/parse/manifest_yaml.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <c4/yml/extra/event_handler_ints.hpp>
#include <c4/yml/parse_engine.hpp>

#include "host/manifest/parse/yaml_to_json.h"

namespace berth {
namespace {

namespace event = c4::yml::extra::ievt;

[[noreturn]] void reject_yaml() { throw YamlError(0, "rejected"); }

const c4::yml::Callbacks& throwing_callbacks() {
  static const auto callbacks = c4::yml::Callbacks()
                                    .set_error_basic([](auto, const auto&, void*) { reject_yaml(); })
                                    .set_error_parse([](auto, const auto&, void*) { reject_yaml(); });
  return callbacks;
}

bool is_null(std::string_view text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

int first_line_of_content(std::string_view document) {
  int number = 0;
  for (absl::string_view line : absl::StrSplit(absl::string_view(document.data(), document.size()), '\n')) {
    line = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(line, "---"));
    if (!line.empty() && line[0] != '#') break;
    ++number;
  }
  return number;
}

}  // namespace

const ConvertedYaml& ManifestYaml::convert(std::string_view document) {
  try {
    write(document);
    writer_.result().first_line = first_line_of_content(document);
  } catch (const YamlError&) {
    writer_.result() = yaml_to_json(document);
  }
  return writer_.result();
}

std::span<const std::int32_t> ManifestYaml::parse(std::string_view document) {
  c4::yml::extra::EventHandlerInts handler(throwing_callbacks());
  c4::yml::ParseEngine<c4::yml::extra::EventHandlerInts> engine(&handler);
  for (;;) {
    text_ = document;
    const c4::substr text(text_.data(), text_.size());
    handler.reset(text, {arena_.data(), arena_.size()}, events_.data(), static_cast<std::int32_t>(events_.size()));
    engine.parse_in_place_ev({}, text);
    if (handler.fits_buffers()) return std::span(events_).first(handler.required_size_events());
    events_.resize(std::max<std::size_t>(events_.size(), handler.required_size_events()));
    arena_.resize(std::max(arena_.size(), handler.required_size_arena()));
  }
}

void ManifestYaml::write(std::string_view document) {
  const std::span<const std::int32_t> events = parse(document);
  writer_.begin_document();
  std::string_view anchor;
  for (std::size_t at = 0; at < events.size(); ++at) {
    const std::int32_t flags = events[at];
    const auto has = [flags](std::int32_t any) { return (flags & any) != 0; };
    std::string_view text;
    if (has(event::WSTR)) {
      text = std::string_view(has(event::AREN) ? arena_ : text_).substr(events[at + 1], events[at + 2]);
      at += 2;
    }
    if (has(event::SCLR)) {
      // rapidyaml makes such keys of slips: too deep an indent after `- {...}`, and a key that runs over two lines.
      if (has(event::PLAI) && writer_.at_key() && text.find(' ') != std::string_view::npos) reject_yaml();
      const JsonWriter::Properties node{.anchor = std::exchange(anchor, {})};
      has(event::PLAI) && is_null(text) ? writer_.null(node) : writer_.scalar(node, text, has(event::PLAI));
    } else if (has(event::MAP_ | event::SEQ_)) {
      const std::string_view brackets = has(event::MAP_) ? "{}" : "[]";
      has(event::BEG_) ? writer_.open({.anchor = std::exchange(anchor, {})}, brackets[0]) : writer_.close(brackets[1]);
    } else if (has(event::ANCH)) {
      anchor = text;
    } else if (has(event::ALIA)) {
      writer_.alias(0, text);
    } else if (has(event::WSTR) || (has(event::BEG_) && !writer_.result().json.empty())) {
      reject_yaml();  // A tag, a directive or a second document.
    }
  }
  if (writer_.result().repeated_key || writer_.result().json.empty()) reject_yaml();
}

}  // namespace berth
