#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

/// Appends the text as a JSON string.
void append_json_string(std::string& json, std::string_view text);
inline std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

/// At most so many bytes, and no part of a character.
inline std::string_view cut_to(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

/// "1 pod", "2 pods".
inline std::string counted(std::integral auto count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

/// In its two largest units, as kubectl shows an age: "45s", "1h30m", "12d4h".
std::string describe_span(std::int64_t milliseconds);

std::optional<std::int64_t> parse_integer(std::string_view text);

/// Empty if it is not set.
std::string from_environment(const char* name);

/// The text with control characters spelt out, so that a name cannot drive the terminal.
std::string printable(std::string_view text);

}  // namespace berth
