#pragma once

#include "host/plan/moves/move_options.h"

namespace berth::plan {

/// How much more a search may do. It counts pods and not seconds, so that every machine gives the same answer.
class Allowance {
 public:
  explicit Allowance(const MoveOptions& options)
      : total_(options.effort * kPodsPerEffort), on_progress_(options.on_progress) {}

  bool has(double pods) const { return spent_ + pods <= total_; }
  void spend(double pods) {
    spent_ += pods;
    if (on_progress_ && spent_ < total_) on_progress_(spent_ / total_);
  }

 private:
  static constexpr double kPodsPerEffort = 100'000;

  double total_;
  double spent_ = 0;
  std::function<void(double)> on_progress_;
};

}  // namespace berth::plan
