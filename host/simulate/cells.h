// The values in a trace's cells, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "host/model/quantity.h"

namespace berth::simulate {

/// what() goes on from the cell's text, as in `"x" is not a number`.
struct CellError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each method throws CellError.
class CellReader {
 public:
  /// Where cells are not parted by commas, a comma may be a decimal point.
  explicit CellReader(char delimiter) : delimiter_(delimiter) {}

  std::int64_t whole_number(const std::string& cell, std::int64_t least, std::int64_t most) const;
  /// As Quantity::amount() gives it.
  std::int64_t amount(const std::string& cell, Symbol resource) const;
  /// Seconds, H:MM:SS, D-HH:MM:SS or 1h30m, as milliseconds.
  std::int64_t span(const std::string& cell) const;
  /// Milliseconds since 1970, or nothing if the cell does not look like a date.
  static std::optional<std::int64_t> date(const std::string& cell);

 private:
  std::string with_decimal_point(std::string cell) const;

  char delimiter_;
};

}  // namespace berth::simulate
