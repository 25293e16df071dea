#pragma once

#include <cstdint>

namespace berth {

struct IntOrPercent {
  std::int32_t value = 0;
  bool is_percent = false;

  std::int64_t rounded_up(std::int64_t total) const { return is_percent ? (value * total + 99) / 100 : value; }
  std::int64_t rounded_down(std::int64_t total) const { return is_percent ? value * total / 100 : value; }
  bool operator==(const IntOrPercent&) const = default;
};

}  // namespace berth
