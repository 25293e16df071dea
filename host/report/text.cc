#include <fmt/color.h>

#include "host/report/answer.h"
#include "host/report/scores.h"

namespace berth {
namespace {

constexpr std::size_t kMostRows = 15;

/// In aligned columns, as kubectl does.
void print_columns(std::vector<TextRow> rows, fmt::text_style heading_style, std::FILE* out) {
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
    std::string line;
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      line += fmt::format("{:{}}", row[column], widths[column] + kGap);
    fmt::print(out, "{}\n", fmt::styled(line + row.back(), &row == rows.data() ? heading_style : fmt::text_style()));
  }
}

void print_section(const Section& section, TextStyle style, std::FILE* out) {
  fmt::print(out, "\n");
  if (!section.text.empty()) fmt::print(out, "{}\n", printable(section.text));
  if (section.heading.empty()) return;
  const std::size_t shown =
      style.is_wide || section.is_never_cut ? section.row_count : std::min(section.row_count, kMostRows);
  std::vector<TextRow> rows{section.heading};
  for (std::size_t index = 0; index < shown; ++index) rows.push_back(section.row(index));
  print_columns(std::move(rows), style.has_colour ? fmt::emphasis::bold : fmt::text_style(), out);
  if (shown < section.row_count)
    fmt::print(out, "... and {} more; -o wide lists them all.\n", section.row_count - shown);
}

}  // namespace

void write_text(const Answer& answer, const Provenance& provenance, TextStyle style, std::FILE* out) {
  const Page page = answer.page(style.is_wide);
  const auto colour = fmt::fg(answer.is_good ? fmt::terminal_color::green : fmt::terminal_color::red);
  fmt::print(out, "{}\nProfile: {}; rules of Kubernetes {}\n",
             fmt::styled(printable(page.headline), style.has_colour ? colour : fmt::text_style()),
             printable(fmt::to_string(fmt::join(provenance.profiles, ", "))), provenance.rules);
  for (const Section& section : page.sections) print_section(section, style, out);
  if (!answer.scores_of) return;
  for (const Decision& decision : answer.played.placements) {
    if (const auto scores = answer.scores_of(decision))
      print_section(score_section(decision, *scores, style.is_wide), style, out);
  }
}

}  // namespace berth
