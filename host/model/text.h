#pragma once

#include <string>
#include <string_view>

namespace berth {

/// Appends the text as a JSON string.
void append_json_string(std::string& json, std::string_view text);

/// The text with control characters spelt out, so that a name cannot drive the terminal.
std::string printable(std::string_view text);

}  // namespace berth
