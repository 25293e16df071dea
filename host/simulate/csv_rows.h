#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <string_view>

namespace berth::simulate {

/// Calls `visit(number, cells)` for each row that is not blank, until it returns false. Rows are numbered as a
/// spreadsheet does, and cells are trimmed.
void for_each_row(std::string_view text, char delimiter,
                  absl::FunctionRef<bool(std::size_t, std::span<const std::string>)> visit);

}  // namespace berth::simulate
