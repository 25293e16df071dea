#pragma once

namespace berth {

/// From outside any string, and inside `depth` brackets: one past the bracket that closes them all.
/// Null if the text ends first.
const char* skip_to_close(const char* at, const char* end, int depth);

/// From an opening quote: one past the closing one. Null if the text ends first.
const char* skip_string(const char* at, const char* end);

}  // namespace berth
