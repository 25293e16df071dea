#include "host/simulate/cells.h"

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

namespace berth::simulate {
namespace {

/// Some 300 years, so that no sum of times overflows.
constexpr std::int64_t kLongestSpan = std::int64_t{10'000'000'000} * 1000;

bool is_digits(const std::string& cell) { return cell.find_first_not_of("0123456789") == std::string::npos; }

std::optional<Quantity> plain_number(const std::string& text) {
  static const RE2 pattern(R"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)");
  return is_digits(text) || RE2::FullMatch(text, pattern) ? Quantity::parse(text) : std::nullopt;
}

std::optional<Quantity::Thousandths> clock_span(const std::string& text) {
  static const RE2 pattern(R"((?:(\d{1,6})-)?(\d{1,9}):([0-5]\d):([0-5]\d(?:\.\d+)?))");
  std::string days;
  std::int64_t hours = 0;
  std::int64_t minutes = 0;
  std::string seconds;
  if (!RE2::FullMatch(text, pattern, &days, &hours, &minutes, &seconds)) return std::nullopt;
  minutes += ((days.empty() ? 0 : std::stoll(days)) * 24 + hours) * 60;
  return Quantity::Thousandths{minutes} * 60'000 + Quantity::parse(seconds).value_or(Quantity()).thousandths();
}

}  // namespace

std::string CellReader::with_decimal_point(std::string cell) const {
  static const RE2 in_thousands(R"(-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?)");
  static const RE2 either_way(R"(-?[1-9]\d{0,2}[.,]\d{3})");
  if (cell.find_first_of(delimiter_ != ',' ? ".," : ",") == std::string::npos) return cell;
  if (delimiter_ != ',' && RE2::FullMatch(cell, either_way))
    throw CellError("may have a decimal point or a thousands separator; save the numbers without separators");
  return absl::StrReplaceAll(cell, {{",", RE2::FullMatch(cell, in_thousands) ? "" : "."}});
}

std::int64_t CellReader::whole_number(const std::string& cell, std::int64_t least, std::int64_t most) const {
  const std::optional<Quantity> number = plain_number(with_decimal_point(cell));
  if (!number || !number->is_whole()) throw CellError("is not a whole number");
  if (*number < Quantity::from_units(least) || *number > Quantity::from_units(most))
    throw CellError(fmt::format("is not from {} to {}", least, most));
  return static_cast<std::int64_t>(number->thousandths() / 1000);
}

std::int64_t CellReader::amount(const std::string& cell, Symbol resource) const {
  std::string text = with_decimal_point(cell);
  std::erase(text, ' ');
  if (text.ends_with('B')) text.pop_back();
  const std::optional<Quantity> quantity = Quantity::parse(text);
  if (!quantity || *quantity < Quantity()) throw CellError("is not a quantity, such as 4, 500m or 16Gi");
  return quantity->amount(resource);
}

std::int64_t CellReader::span(const std::string& cell) const {
  const std::string text = with_decimal_point(cell);
  const std::optional<Quantity> seconds = plain_number(text);
  std::optional<Quantity::Thousandths> span = seconds ? seconds->thousandths() : clock_span(text);
  if (absl::Duration parsed; !span && absl::ParseDuration(text, &parsed)) span = absl::ToInt64Milliseconds(parsed);
  if (!span && std::ranges::count(text, ':') == 1)
    throw CellError("may be hours and minutes, or minutes and seconds; write it as H:MM:SS");
  if (!span) throw CellError("is not a time, such as 90, 1:30:00 or 1h30m");
  if (*span < 0) throw CellError("is negative");
  if (*span > kLongestSpan) throw CellError("is more than 10,000,000,000 seconds; is it in milliseconds?");
  return static_cast<std::int64_t>(*span);
}

std::optional<std::int64_t> CellReader::date(const std::string& cell) {
  static const RE2 looks_like_one(R"(\d{1,4}([-/.])\d{1,2}[-/.]\d{1,4}(?:[ T].*)?)");
  constexpr std::array kDays{"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"};
  constexpr std::array kTimes{"T%H:%M:%E*S%Ez", "T%H:%M:%E*S",     " %H:%M:%E*S",
                              " %H:%M:%E*S%Ez", " %H:%M:%E*S UTC", " %I:%M:%E*S %p",
                              "T%H:%M",         " %H:%M",          ""};
  if (is_digits(cell) || !RE2::FullMatch(cell, looks_like_one)) return std::nullopt;
  for (const std::string day : kDays) {
    for (const char* time : kTimes) {
      absl::Time parsed;
      if (absl::ParseTime(day + time, cell, &parsed, nullptr) && parsed >= absl::UnixEpoch())
        return absl::ToUnixMillis(parsed);
    }
  }
  throw CellError("is not a date that can be read in only one way; write it as 2026-03-04 15:06:07");
}

}  // namespace berth::simulate
