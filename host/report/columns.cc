#include "host/report/columns.h"

#include <fmt/format.h>

#include "host/model/text.h"

namespace berth {

void print_columns(std::vector<TextRow> rows, std::FILE* out) {
  constexpr std::size_t kGap = 3;
  std::vector<std::size_t> widths;
  for (TextRow& row : rows) {
    while (row.size() > 1 && row.back().empty()) row.pop_back();
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const TextRow& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      fmt::print(out, "{:{}}", row[column], widths[column] + kGap);
    fmt::print(out, "{}\n", row.back());
  }
}

}  // namespace berth
