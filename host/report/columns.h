#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace berth {

using TextRow = std::vector<std::string>;

/// Prints rows in aligned columns, as kubectl does. Control characters are spelt out.
void print_columns(std::vector<TextRow> rows, std::FILE* out);

}  // namespace berth
