#pragma once

#include <map>

#include "host/kube/loop.h"
#include "tests/support/dice.h"

namespace berth::simulation {

using namespace std::chrono_literals;
using kube::Duration;
using kube::Task;
using kube::Time;

/// Simulated time, and the only source of chance.
class Timeline : public test::Dice {
 public:
  using Dice::Dice;

  Time now() const { return now_; }
  /// Tasks that are due together run in the order given.
  void at(Time due, Task task) { tasks_.emplace(std::max(due, now_), std::move(task)); }
  Duration up_to(Duration most) { return most * below(1001) / 1000; }

  void run_for(Duration length) {
    const Time end = now_ + length;
    for (int steps = 0; !tasks_.empty() && tasks_.begin()->first <= end; ++steps) {
      if (steps > 20'000) throw std::runtime_error("something spins");
      const auto next = tasks_.extract(tasks_.begin());
      now_ = next.key();
      next.mapped()();
    }
    now_ = end;
  }

 private:
  Time now_{1h};
  std::multimap<Time, Task> tasks_;
};

}  // namespace berth::simulation
