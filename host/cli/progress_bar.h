#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace berth {

/// A bar on stderr. It shows only on a terminal, and only once the work has proved long.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view label) : label_(label) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Takes the part that is done, from 0 to 1. Empty where there is no terminal.
  std::function<void(double)> callback();

 private:
  void draw(double done);

  std::string_view label_;
  std::chrono::steady_clock::time_point next_draw_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  bool drawn_ = false;
};

}  // namespace berth
