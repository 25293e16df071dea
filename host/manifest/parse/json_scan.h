#pragma once

#include <string>
#include <string_view>

namespace berth {

/// From outside any string, and inside `depth` brackets: one past the bracket that closes them all.
/// Null if the text ends first.
const char* skip_to_close(const char* at, const char* end, int depth);

/// From an opening quote: one past the closing one. Null if the text ends first.
const char* skip_string(const char* at, const char* end);

/// kubectl reads an integer that overflows 64 bits as a double, but simdjson refuses it. This adds ".0" to each.
std::string with_long_integers_as_reals(std::string_view json);

}  // namespace berth
