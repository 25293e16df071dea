#pragma once

#include <functional>
#include <vector>

#include "host/base/check.h"

namespace berth {

/// How to take back the changes of the trials that are open. Trials nest.
class UndoLog {
 public:
  std::size_t open_trials() const { return starts_.size(); }
  void begin_trial() { starts_.push_back(steps_.size()); }

  /// Outside a trial it costs nothing.
  template <class Undo>
  void remember(Undo&& undo) {
    if (!starts_.empty() && !is_undoing_) steps_.emplace_back(std::forward<Undo>(undo));
  }

  void roll_back() {
    BERTH_CHECK(!starts_.empty());
    is_undoing_ = true;
    for (; steps_.size() > starts_.back(); steps_.pop_back()) steps_.back()();
    is_undoing_ = false;
    starts_.pop_back();
  }

  void keep() {
    BERTH_CHECK(!starts_.empty());
    starts_.pop_back();
    if (starts_.empty()) steps_.clear();
  }

 private:
  std::vector<std::function<void()>> steps_;
  std::vector<std::size_t> starts_;
  bool is_undoing_ = false;
};

/// Undoes every change of its lifetime, also those of inner trials that an exception has left open.
class Trial {
 public:
  explicit Trial(UndoLog& log) : log_(log), outer_trials_(log.open_trials()) { log.begin_trial(); }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {  // NOLINT(bugprone-exception-escape): a state that cannot be restored is of no use
    while (log_.open_trials() > outer_trials_) log_.roll_back();
  }

 private:
  UndoLog& log_;
  std::size_t outer_trials_;
};

}  // namespace berth
