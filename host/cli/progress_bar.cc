#include "host/cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace berth {

ProgressBar::~ProgressBar() {
  if (drawn_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
}

std::function<void(double)> ProgressBar::callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](double done) { draw(std::clamp(done, 0.0, 1.0)); };
}

void ProgressBar::draw(double done) {
  constexpr int kWidth = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  drawn_ = true;
  fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%", label_, std::string(static_cast<std::size_t>(done * kWidth), '#'),
             kWidth, done * 100);
}

}  // namespace berth
