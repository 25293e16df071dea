#include "host/simulate/csv_rows.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <csv.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace berth::simulate {
namespace {

/// The library calls back from C, through which nothing may be thrown, so rows are gathered and visited afterwards.
struct Gathered {
  struct Row {
    std::size_t number;
    std::size_t end;  ///< Among the cells.
  };

  static void add_cell(void* text, std::size_t size, void* self) {
    const absl::string_view cell = absl::StripAsciiWhitespace({static_cast<const char*>(text), size});
    static_cast<Gathered*>(self)->cells.emplace_back(cell);
  }

  static void end_row(int ending, void* self) {
    auto& all = *static_cast<Gathered*>(self);
    const bool is_empty = all.cells.size() == (all.rows.empty() ? 0 : all.rows.back().end);
    if (std::exchange(all.last_ending, ending) != '\r' || ending != '\n' || !is_empty)
      all.rows.push_back({++all.last_number, all.cells.size()});
  }

  std::vector<std::string> cells;
  std::vector<Row> rows;
  std::size_t last_number = 0;
  int last_ending = 0;
};

}  // namespace

void for_each_row(std::string_view text, char delimiter,
                  absl::FunctionRef<bool(std::size_t, std::span<const std::string>)> visit) {
  constexpr std::size_t kStep = 1 << 16;
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const absl::Cleanup freeing = [&] { csv_free(&parser); };
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char each) { return static_cast<int>(each == ' '); });
  Gathered gathered;
  while (!text.empty()) {
    const std::size_t size = std::min(text.size(), kStep);
    if (csv_parse(&parser, text.data(), size, Gathered::add_cell, Gathered::end_row, &gathered) != size)
      throw std::bad_alloc();
    text.remove_prefix(size);
    if (text.empty()) csv_fini(&parser, Gathered::add_cell, Gathered::end_row, &gathered);
    std::size_t begin = 0;
    for (const auto [number, end] : std::exchange(gathered.rows, {})) {
      const auto cells = std::span(gathered.cells).subspan(begin, end - begin);
      if (!std::ranges::all_of(cells, &std::string::empty) && !visit(number, cells)) return;
      begin = end;
    }
    gathered.cells.erase(gathered.cells.begin(), gathered.cells.begin() + static_cast<std::ptrdiff_t>(begin));
  }
}

}  // namespace berth::simulate
