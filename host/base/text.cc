#include "host/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "host/base/json.h"

namespace berth {

void append_json_string(std::string& json, std::string_view text) {
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (unsigned char c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != '\\';
    return plain;
  }();
  // The library's set-up costs more than a name does, and nearly all text needs no escapes.
  if (std::ranges::all_of(text, [](unsigned char c) { return kIsPlain[c]; })) {
    json += '"';
    json += text;
    json += '"';
  } else {
    json += to_text(text);
  }
}

std::string describe_span(std::int64_t milliseconds) {
  constexpr std::array<std::pair<std::int64_t, char>, 4> kUnits{{{86'400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}};
  const std::int64_t seconds = (milliseconds + 500) / 1000;
  for (std::size_t index = 0; index + 1 < kUnits.size(); ++index) {
    const auto [length, letter] = kUnits[index];
    const auto [next_length, next_letter] = kUnits[index + 1];
    if (seconds < length) continue;
    const std::int64_t rest = seconds % length / next_length;
    return std::to_string(seconds / length) + letter + (rest > 0 ? std::to_string(rest) + next_letter : "");
  }
  return std::to_string(seconds) + 's';
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return value != nullptr ? value : "";
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F are controls too.
    const bool is_c1 = text[at] == '\xC2' && at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    const auto byte = static_cast<unsigned char>(text[is_c1 ? ++at : at]);
    if (is_c1 || byte < ' ' || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[at];
    }
  }
  return shown;
}

}  // namespace berth
