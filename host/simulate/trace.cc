#include "host/simulate/trace.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/manifest/parse/byte_source.h"
#include "host/model/names.h"
#include "host/simulate/cells.h"
#include "host/simulate/csv_rows.h"

namespace berth::simulate {
namespace {

enum Column : std::uint8_t {
  kName,
  kSubmit,
  kDuration,
  kCpu,
  kMemory,
  kGpus,
  kPods,
  kQueue,
  kPriority,
  kLimit,
  kColumnCount
};
constexpr std::array<std::string_view, kColumnCount> kColumnNames{"name", "submit", "duration", "cpu",      "memory",
                                                                  "gpu",  "pods",   "queue",    "priority", "limit"};
constexpr std::size_t kAbsent = SIZE_MAX;
constexpr std::size_t kLongestQuote = 60;

using Titles = std::array<std::string, kColumnCount>;
using Cells = std::span<const std::string>;

std::string folded(std::string_view title) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace({title.data(), title.size()}));
}

struct Header {
  char delimiter = ',';
  std::size_t row = 0;
  std::vector<std::string> titles;
  std::array<std::size_t, kColumnCount> places{};

  std::int64_t columns_found() const {
    return titles.empty() ? -1 : kColumnCount - std::ranges::count(places, kAbsent);
  }
};

Titles titles_after(std::span<const std::string> renames) {
  Titles titles;
  for (const std::string& each : renames) {
    const std::size_t equals = each.find('=');
    const auto* ours = std::ranges::find(kColumnNames, folded(each.substr(0, equals)));
    if (equals == std::string::npos || equals + 1 == each.size() || ours == kColumnNames.end())
      throw InputError(fmt::format("--column {}: must be OURS=THEIRS, where OURS is one of {}", each,
                                   fmt::join(kColumnNames, ", ")));
    titles[ours - kColumnNames.begin()] = folded(each.substr(equals + 1));
  }
  return titles;
}

/// Among the first rows, under any delimiter: the one that has the most of our columns, or else the most cells.
Header find_header(std::string_view text, const Titles& renamed) {
  constexpr std::size_t kMostRowsAbove = 50;
  Header best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    std::size_t rows = 0;
    for_each_row(text, delimiter, [&](std::size_t number, Cells cells) {
      Header header{delimiter, number, {cells.begin(), cells.end()}};
      for (int column = 0; column < kColumnCount; ++column) {
        const std::string_view title = renamed[column].empty() ? kColumnNames[column] : renamed[column];
        const auto found = std::ranges::find(cells, title, folded);
        // A column that is renamed to another of ours is no longer the one of its own name.
        const bool is_taken = renamed[column].empty() && std::ranges::count(renamed, title) > 0;
        header.places[column] = found != cells.end() && !is_taken ? found - cells.begin() : kAbsent;
      }
      if (std::pair(header.columns_found(), cells.size()) > std::pair(best.columns_found(), best.titles.size()))
        best = header;
      return ++rows < kMostRowsAbove;
    });
  }
  return best;
}

class TraceReader {
 public:
  TraceReader(const std::string& file, Header header)
      : file_(file), header_(std::move(header)), cells_(header_.delimiter) {}

  void check_header(const Titles& renamed) {
    if (header_.titles.empty()) throw InputError(file_ + ": is empty");
    const std::string all = fmt::to_string(fmt::join(header_.titles, ", "));
    for (int column = 0; column < kColumnCount; ++column) {
      const std::string_view title = renamed[column].empty() ? kColumnNames[column] : renamed[column];
      if (std::ranges::count(header_.titles, title, folded) > 1)
        throw InputError(fmt::format("{}: row {}: has the column {} twice", file_, header_.row, title));
      if (header_.places[column] == kAbsent && (column <= kDuration || !renamed[column].empty()))
        throw InputError(
            fmt::format("{}: has no column {}; its columns seem to be {}. Name one with --column {}=THEIRS", file_,
                        title, cut_to(all, 4 * kLongestQuote), kColumnNames[column]));
    }
    std::vector<std::string_view> unread;
    for (std::size_t place = 0; place < header_.titles.size(); ++place) {
      if (!header_.titles[place].empty() && std::ranges::count(header_.places, place) == 0)
        unread.push_back(header_.titles[place]);
    }
    if (!unread.empty())
      trace_.warnings.push_back(
          fmt::format("{}: these columns are not read: {}; --column OURS=THEIRS gives one a meaning", file_,
                      cut_to(fmt::to_string(fmt::join(unread, ", ")), 4 * kLongestQuote)));
  }

  void add_row(std::size_t number, Cells cells) {
    if (number <= header_.row || std::ranges::equal(cells, header_.titles)) return;
    const bool is_cut =
        std::ranges::any_of(header_.places, [&](std::size_t each) { return each != kAbsent && each >= cells.size(); });
    if (is_cut ||
        !std::ranges::all_of(cells.subspan(std::min(cells.size(), header_.titles.size())), &std::string::empty))
      throw InputError(fmt::format("{}: row {}: has {}, but the header has {}", file_, number,
                                   counted(cells.size(), "cell"), header_.titles.size()));
    if (trace_.jobs.size() == kMostJobs)
      throw InputError(fmt::format("{}: has more than the limit of {} jobs", file_, kMostJobs));
    TraceJob& job = trace_.jobs.emplace_back();
    for (int column = 0; column < kColumnCount; ++column) {
      const std::size_t place = header_.places[column];
      try {
        if (place != kAbsent) read_cell(static_cast<Column>(column), cells[place], job);
      } catch (const CellError& error) {
        throw InputError(fmt::format("{}: row {}: {}: \"{}\" {}", file_, number, header_.titles[place],
                                     cut_to(cells[place], kLongestQuote), error.what()));
      }
    }
    if (header_.places[kLimit] == kAbsent) job.limit = job.duration;
  }

  Trace finish() && {
    if (trace_.jobs.empty()) throw InputError(file_ + ": has no jobs");
    refuse_totals();
    if (has_long_fractions_ && std::ranges::all_of(trace_.jobs, may_have_a_serial_date))
      throw InputError(
          fmt::format("{}: {} seems to have a spreadsheet's numbers for dates, which count days; save them as "
                      "2026-03-04 15:06:07, or round them to milliseconds if they are seconds",
                      file_, header_.titles[header_.places[kSubmit]]));
    if (*has_dates_) {
      const std::int64_t first = std::ranges::min_element(trace_.jobs, {}, &TraceJob::submitted)->submitted;
      for (TraceJob& each : trace_.jobs) each.submitted -= first;
    }
    constexpr std::int64_t kMebibyte = 1 << 20;
    const auto is_tiny = [](const TraceJob& each) {
      return each.size.memory_bytes > 0 && each.size.memory_bytes < kMebibyte;
    };
    if (const auto tiny = std::ranges::find_if(trace_.jobs, is_tiny); tiny != trace_.jobs.end())
      trace_.warnings.push_back(fmt::format("{}: job {} asks for {} bytes of memory; is a unit such as Gi missing?",
                                            file_, tiny->name, tiny->size.memory_bytes));
    return std::move(trace_);
  }

 private:
  /// From the year 2000 to 2050.
  static bool may_have_a_serial_date(const TraceJob& job) {
    return job.submitted > 36'526'000 && job.submitted < 54'789'000;
  }

  void refuse_totals() const {
    const TraceJob& last = trace_.jobs.back();
    const std::string name = folded(last.name);
    if (name == "total" || name == "totals" || name == "grand total" || name == "sum")
      throw InputError(
          fmt::format("{}: its last row, {}, seems to be no job; delete it or rename it", file_, last.name));
  }

  void read_submit(const std::string& cell, TraceJob& job) {
    const std::size_t point = cell.find_last_of(".,");
    has_long_fractions_ |= point != std::string::npos && cell.size() - point > 4;
    const std::optional<std::int64_t> date = CellReader::date(cell);
    job.submitted = date ? *date : cells_.span(cell);
    if (!has_dates_) has_dates_ = date.has_value();
    if (*has_dates_ != date.has_value())
      throw CellError("cannot be compared with the rows above: some are dates, and some are not");
  }

  void read_cell(Column column, const std::string& cell, TraceJob& job) {
    if (cell.empty() && column <= kDuration) throw CellError("is empty");
    if (cell.empty()) return;
    if (cell.find_first_of("\r\n") != std::string::npos)
      throw CellError("runs over several lines; is a quote never closed?");
    switch (column) {
      case kName: job.name = cell; break;
      case kSubmit: read_submit(cell, job); break;
      case kDuration: job.duration = cells_.span(cell); break;
      case kCpu: job.size.millicores = cells_.amount(cell, names::kCpu); break;
      case kMemory: job.size.memory_bytes = cells_.amount(cell, names::kMemory); break;
      case kGpus: job.size.gpus = cells_.whole_number(cell, 0, INT32_MAX); break;
      case kPods:
        job.pods = static_cast<std::int32_t>(cells_.whole_number(cell, 1, kMostPodsOfAJob));
        if (job.size.gpus % job.pods != 0)
          throw CellError(fmt::format("pods cannot share the job's {} GPUs equally", job.size.gpus));
        break;
      case kQueue: job.queue = Symbol(cell); break;
      case kPriority: job.priority = static_cast<std::int32_t>(cells_.whole_number(cell, INT32_MIN, INT32_MAX)); break;
      case kLimit:
        if ((job.limit = cells_.span(cell)) == 0)
          throw CellError("would end the job at once; leave the cell empty for no limit");
        break;
      case kColumnCount: break;
    }
  }

  const std::string& file_;
  Header header_;
  CellReader cells_;
  std::optional<bool> has_dates_;
  bool has_long_fractions_ = false;
  Trace trace_;
};

}  // namespace

Trace parse_trace(std::string_view text, const std::string& name, std::span<const std::string> renames) {
  const Titles renamed = titles_after(renames);
  const Header header = find_header(text, renamed);
  TraceReader reader(name, header);
  reader.check_header(renamed);
  for_each_row(text, header.delimiter,
               [&](std::size_t number, Cells cells) { return reader.add_row(number, cells), true; });
  return std::move(reader).finish();
}

Trace read_trace(const std::string& path, std::span<const std::string> renames) {
  return parse_trace(read_text(path), ByteSource::name_of(path), renames);
}

}  // namespace berth::simulate
