#pragma once

#include <string>

#include "host/base/input_error.h"

namespace berth {

/// Gathers input errors, so that one run reports many.
class Problems {
 public:
  /// Throws once there are too many to be worth reading.
  void add(const std::string& problem) {
    constexpr int kMost = 20;
    text_ += (count_ == 0 ? "" : "\n") + problem;
    if (++count_ == kMost) throw InputError(text_ + "\nstopped after " + std::to_string(kMost) + " errors");
  }

  void throw_if_any() const {
    if (count_ > 0) throw InputError(text_);
  }

 private:
  std::string text_;
  int count_ = 0;
};

}  // namespace berth
