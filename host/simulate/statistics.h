// A simulation, summed up for people. Times are in seconds.
#pragma once

#include <map>

#include "host/simulate/simulation.h"

namespace berth::simulate {

/// Of the jobs that start.
struct WaitStatistics {
  std::int64_t jobs = 0;
  double sum = 0;
  double max = 0;

  double mean() const { return jobs > 0 ? sum / static_cast<double>(jobs) : 0; }
  void add(std::int64_t milliseconds);
};

/// The resource by which jobs are sized: GPUs if any job has one, and otherwise cpu.
struct Measure {
  std::string_view unit;
  double (*of)(const Size&);
};

struct Statistics {
  using Series = std::vector<double>;

  Measure measure;
  WaitStatistics waits;
  std::map<Symbol, WaitStatistics> waits_by_queue;
  /// A size is rounded up to a power of two.
  std::map<std::int64_t, WaitStatistics> waits_by_size;
  std::map<Symbol, std::map<std::int64_t, WaitStatistics>> waits_by_queue_and_size;

  // Means over equal steps of the whole time.
  double step = 0;
  std::map<std::string_view, Series> percent_used;  ///< By resource.
  std::map<Symbol, Series> use_by_queue;
  std::map<Symbol, Series> backlog_by_queue;
};

WaitStatistics total_waits(const Simulation& simulation);
Statistics sum_up(const Simulation& simulation);

}  // namespace berth::simulate
